import { ProofError } from '../core/errors.js';
import { cutMiddle } from '../core/text.js';
import { type ToolResult, userEnvironment } from '../core/process/tool.js';
import { withoutCredentials } from './spec.js';

/** Variables that `npm run` and `npm publish` set about themselves. They would also steer an npm that we start. */
const OF_THE_CALLER =
  /^npm_(package_.*|lifecycle_.*|command|config_(dry.run|json|global|location|local.prefix|workspaces?|include.workspace.root|ignore.scripts|pack.destination|loglevel|recursive|filter))$/i;

/** The user's environment for a package manager: their registry settings, and nothing of a calling script. */
export function packageManagerEnvironment(): NodeJS.ProcessEnv {
  const kept = Object.entries(userEnvironment()).filter(([name]) => !OF_THE_CALLER.test(name));
  return { ...Object.fromEntries(kept), npm_config_update_notifier: 'false', COREPACK_ENABLE_AUTO_PIN: '0' };
}

/** Names the folder that is being built, to stop a build script that would start the same build again. */
const BUILDING = 'PROOFLEDGER_BUILDING';

/** The environment of a project's own build. */
export function buildEnvironment(dir: string): NodeJS.ProcessEnv {
  if (process.env[BUILDING] !== dir) return { ...packageManagerEnvironment(), [BUILDING]: dir };
  const message = `the build of ${dir} runs proofledger, which would run the build again`;
  throw new ProofError(
    'pack-loop',
    message,
    'Call proofledger from prepublishOnly, or from a script of its own.',
  );
}

/** What a failed program said, fit for a message. */
export function complaintOf({ stdout, stderr, timedOut }: ToolResult): string {
  const lines = `${stdout}\n${stderr}`
    .split('\n')
    .filter((line) => /\S/.test(line) && !/^npm (notice|(error|ERR!) A complete log)/.test(line));
  return withoutCredentials(cutMiddle([...lines, ...(timedOut ? ['(timed out)'] : [])].join('\n'), 2000));
}
