// Starts one command hook as its host would, from the installed copy of its plugin.
import { join } from 'node:path';
import { textOf, textsIn } from '../../../../core/json.js';
import type { Exited } from '../../../../core/observation.js';
import { placeFiles } from '../../../../run/workspace/place-files.js';
import type { TrialFolder } from '../../../../run/workspace/trial-folder.js';
import type { Hook } from '../../read/hooks.js';
import type { PluginHost } from '../../read/plugins.js';
import { type Sample, SAMPLE_FILE } from './samples.js';

const LONGEST_WAIT_MS = 30_000;
const TRANSCRIPT = ['user', 'assistant']
  .map(
    (role) =>
      `${JSON.stringify({ type: role, message: { role, content: [{ type: 'text', text: 'Hello.' }] } })}\n`,
  )
  .join('');
const COMMIT =
  'git init --quiet && git add . && git -c user.name=proofledger -c user.email=proofledger@example.invalid commit --quiet --message sample';

/** Hooks expect a project: a git repository with a file in it, and the transcript of a session. */
export async function prepareProject(trialFolder: TrialFolder): Promise<void> {
  placeFiles(trialFolder.dir, [], { [SAMPLE_FILE.name]: SAMPLE_FILE.text });
  placeFiles(trialFolder.folder('session'), [], { 'transcript.jsonl': TRANSCRIPT, 'env.sh': '' });
  await trialFolder.run(COMMIT);
}

/** The hook's own timeout, which Gemini CLI takes in milliseconds and the others in seconds, up to a limit. */
export function waitFor({ fields: { timeout } }: Hook, host: PluginHost): number {
  const own =
    typeof timeout === 'number' && timeout > 0 ? timeout * (host === 'gemini' ? 1 : 1000) : Infinity;
  return Math.min(own, LONGEST_WAIT_MS);
}

export function startHook(
  trialFolder: TrialFolder,
  hook: Hook,
  { host, root, sample }: { host: PluginHost; root: string; sample: Sample },
): Promise<Exited> {
  const { event, command = '', fields } = hook;
  const [project, session, data] = [
    trialFolder.dir,
    trialFolder.folder('session'),
    trialFolder.folder('plugin-data'),
  ];
  const claude = { CLAUDE_PLUGIN_ROOT: root, CLAUDE_PLUGIN_DATA: data };
  const env: Record<string, string> = {
    'claude-code': {
      ...claude,
      CLAUDE_PROJECT_DIR: project,
      CLAUDE_ENV_FILE: join(session, 'env.sh'),
      CLAUDECODE: '1',
    },
    codex: { ...claude, PLUGIN_ROOT: root, PLUGIN_DATA: data },
    gemini: {
      GEMINI_PROJECT_DIR: project,
      GEMINI_CWD: project,
      GEMINI_SESSION_ID: 'sample',
      CLAUDE_PROJECT_DIR: project,
    },
  }[host];
  const values = new Map(
    Object.entries(
      host === 'gemini' ? { extensionPath: root, workspacePath: project, '/': '/', pathSeparator: '/' } : env,
    ),
  );
  const filled = (text: string): string =>
    text.replaceAll(/\$\{([\w/]+)\}/g, (written, name: string) => values.get(name) ?? written);

  const shell = host === 'claude-code' && textOf(fields.shell) !== 'bash' ? 'sh' : 'bash';
  const isArgv = host === 'claude-code' && Array.isArray(fields.args);
  const argv = isArgv ? [command, ...textsIn(fields.args)] : [shell, '-c', command];
  const input = {
    session_id: 'sample',
    transcript_path: join(session, 'transcript.jsonl'),
    cwd: project,
    hook_event_name: event,
    ...(host === 'gemini' ? { timestamp: new Date().toISOString() } : { permission_mode: 'default' }),
    ...sample.fields,
  };
  return trialFolder.run(argv.map(filled), {
    env,
    stdin: `${JSON.stringify(input)}\n`,
    timeoutMs: waitFor(hook, host),
  });
}
