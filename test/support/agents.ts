import { existsSync } from 'node:fs';
import { ECOSYSTEMS } from '../../src/ecosystems/table.js';
import { AGENTS } from '../../src/ecosystems/agents/host/known.js';
import { runStep } from '../../src/ecosystems/agents/host/lifecycle.js';
import { addNpmParts } from '../../src/ecosystems/agents/host/npm-parts.js';
import { openSession } from '../../src/ecosystems/agents/host/open-session.js';
import { SET_UP_CASE } from '../../src/run/workspace/host.js';
import { scriptedModel } from '../../src/ecosystems/agents/host/model/scripted.js';
import { pinnedFolder } from '../../src/ecosystems/npm/host/pinned.js';
import { agents } from '../../src/ecosystems/agents/index.js';
import { openSandbox } from '../../src/run/sandbox/table.js';
import { loadSubject } from '../../src/subject/load.js';
import { needs } from './needs.js';
import { tempFolder } from './world.js';

export const AGENT_VERSIONS = Object.fromEntries(
  agents.hosts.map((host) => [host.name, host.defaultVersion]),
);

/** Test options that skip a test whose hosts would have to be downloaded first. In CI nothing is skipped. */
export function needsHosts(...names) {
  const missing = names.filter(
    (name) => !existsSync(pinnedFolder(AGENTS[name].program.package, AGENT_VERSIONS[name])),
  );
  if (missing.length === 0 || process.env.CI) return needs('bwrap', 'git');
  return { skip: `needs ${missing.join(' and ')} in the cache; set CI=1 to download them` };
}

export const specOf = (name) => ({ name, version: AGENT_VERSIONS[name] });

/** What a run gives its hosts, for a folder or an archive, under bubblewrap. */
export async function runContext(t, source) {
  const scratch = tempFolder(t);
  const subject = await loadSubject(source, {
    ecosystems: ECOSYSTEMS,
    cwd: scratch,
    scratch,
    scripts: false,
    ownFiles: [],
  });
  const options = { isolation: 'bubblewrap', scratch, hidden: [], commands: [], warn: t.fail };
  const shared = { companions: [], fixtures: {}, hidden: [], keep: false, note: t.comment.bind(t) };
  return { ...shared, subject, scratch, projectDir: scratch, sandbox: await openSandbox(options) };
}

/**
 * Installs `plugin` (a folder or an archive) on a real host, and runs `prompt` in the folder `project`. The model
 * gives `replies` one by one, each `{text}` or `{tool, input}`, and then repeats the last. `writable` and `readable`
 * name more folders for the sandbox to show. Resolves to `{exit, stdout, stderr, requests: [{texts, tools}]}`.
 */
export async function runScriptedAgent(t, options) {
  const {
    host = 'claude-code',
    plugin,
    project,
    prompt,
    replies,
    env,
    writable = [],
    readable = [],
  } = options;
  const context = await runContext(t, plugin);
  const start = context.sandbox.start.bind(context.sandbox);
  const hasPrompt = ({ args }) => args.some((arg) => arg.includes('/input-'));
  context.sandbox.start = (launch, reach) =>
    start(hasPrompt(launch) ? { ...launch, cwd: project } : launch, {
      ...reach,
      writable: [...reach.writable, project, ...writable],
      readable: [...reach.readable, ...readable],
    });
  const session = await openSession(context, AGENTS[host], specOf(host), { ...SET_UP_CASE, env }, 'subject');
  try {
    const installed =
      (await addNpmParts(session, 'subject')) ??
      (await runStep(session, { type: 'host', action: 'install', present: true }));
    if (!installed.present) throw new Error(`the install failed: ${JSON.stringify(installed)}`);
    const { talk } = AGENTS[host];
    let turns = 0;
    const model = scriptedModel(talk.wire, () => replies[turns++] ?? replies.at(-1));
    const turn = { model: talk.scriptedModel, permissions: ['read', 'write', 'exec'] };
    const { stdout, stderr, exit, requests } = await session.converse(talk, prompt, model, turn);
    return { exit, stdout: stdout.text, stderr: stderr.text, requests };
  } finally {
    await session.trialFolder.close();
  }
}
