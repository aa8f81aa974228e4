import { existsSync } from 'node:fs';
import { isAbsolute, join, resolve, sep } from 'node:path';
import type { Case } from '../../../core/generated/types.js';
import { below, locate } from '../../../subject/locate.js';
import { SCRIPT_FILE } from '../read/servers.js';
import { caseVariables } from '../../../run/workspace/case-environment.js';
import type { TrialFolder } from '../../../run/workspace/trial-folder.js';
import type { Server } from './servers.js';

/** Where one trial starts its servers. */
export interface ServerContext {
  trialFolder: TrialFolder;
  testCase: Case;
  /** The folder that holds the release once it is installed. */
  release: string;
}

export interface ServerLaunch {
  server: Server;
  argv: string[];
  cwd: string;
  env: Record<string, string>;
  /** Variables that the declaration uses and that nothing has set, such as an API key. */
  unset: string[];
  /** The variables that the declaration or the case has set. */
  given: Set<string>;
}

/** `${NAME}`, `${NAME:-default}`, or the two variables that a config may write as a shell would. */
const VARIABLE = /\$\{([^{}:]+)(?::-([^{}]*))?\}|\$(PROOF_SUBJECT|PROOF_WORKSPACE)\b/g;

/** Expands the variables of every agent host. `package/plugins` checks that each host gets its own. */
export function launchOf({ trialFolder, testCase, release }: ServerContext, server: Server): ServerLaunch {
  const root = join(release, server.root);
  const data = trialFolder.folder('plugin-data');
  const exported = {
    CLAUDE_PLUGIN_ROOT: root,
    PLUGIN_ROOT: root,
    CLAUDE_PLUGIN_DATA: data,
    PLUGIN_DATA: data,
  };
  const fromCase = caseVariables(testCase, trialFolder.places);
  const values = new Map(
    Object.entries({
      ...exported,
      extensionPath: root,
      PROOF_SUBJECT: release,
      PROOF_WORKSPACE: trialFolder.dir,
      CLAUDE_PROJECT_DIR: trialFolder.dir,
      workspacePath: trialFolder.dir,
      HOME: trialFolder.home,
      '/': sep,
      pathSeparator: sep,
      ...fromCase,
    }),
  );
  const unset = new Set<string>();
  const expand = (text: string): string =>
    text.replace(VARIABLE, (_match, braced?: string, fallback?: string, bare?: string) => {
      const name = braced ?? bare ?? '';
      const value = values.get(name) ?? fallback;
      if (value === undefined) unset.add(name);
      return value ?? '';
    });

  const declared = Object.entries(server.env)
    .filter(([name]) => !Object.hasOwn(fromCase, name))
    .map(([name, value]): [string, string] => [name, expand(value)]);
  const env = { ...(server.path === undefined ? {} : exported), ...Object.fromEntries(declared) };
  const folder = server.cwd === undefined ? undefined : resolve(root, expand(server.cwd));
  const argv = withAbsoluteScript(server.argv.map(expand), folder ?? root, (word) => {
    return locate(trialFolder.context.subject, below(server.root, word)).kind === 'file';
  });
  // Without the release its folder is gone. The server must then fail to start, and not the sandbox.
  const cwd = folder !== undefined && existsSync(folder) ? folder : trialFolder.dir;
  const assigned = argv.flatMap((word) => /^\w+(?==)/.exec(word) ?? []);
  const given = new Set([...Object.keys({ ...fromCase, ...env }), ...assigned]);
  return { server, argv, cwd, env, unset: [...unset], given };
}

/** Makes the path of the server's script absolute, so that a file of the case cannot replace it. */
function withAbsoluteScript(
  argv: readonly string[],
  folder: string,
  isShipped: (word: string) => boolean,
): string[] {
  const script = argv.findIndex((word, index) =>
    index === 0 ? word.includes('/') : SCRIPT_FILE.test(word) || (index === 1 && isShipped(word)),
  );
  return argv.map((word, index) => (index === script && !isAbsolute(word) ? join(folder, word) : word));
}
