// The way to a registry: npm, with the user's registry settings and no others. It runs no package code.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HarnessError } from '../../../core/errors.js';
import { type NpmProgram, runNpm } from '../../../core/process/npm.js';
import { type ToolResult, userEnvironment } from '../../../core/process/tool.js';
import { withScratch } from '../../../core/scratch.js';
import { withoutCredentials } from '../../../subject/spec.js';
import { npmrcOf, type RegistrySettings, registrySettings } from './registry-settings.js';

export interface Asker {
  /** The folder whose registry settings apply. */
  projectDir: string;
  signal?: AbortSignal;
}

export interface Answer extends ToolResult {
  /** npm's code for the failure, such as ETARGET. */
  code?: string;
}

/** npm's own retries would keep a user with no network waiting for over a minute. */
const DEFAULTS = { 'fetch-retries': '1', 'fetch-retry-mintimeout': '500', 'fetch-retry-maxtimeout': '500' };
const QUIET = ['--loglevel=error', '--no-update-notifier', '--no-progress', '--no-color'];
const STEERS_NPM = /^(npm_.+|NODE_OPTIONS|NODE_PATH|NODE_ENV|INIT_CWD)$/i;
const ERROR_LINE = /^npm (?:error|ERR!) ?(?:notarget|notsup|network|\d{3})?(.*)/gm;
const SAYS_NOTHING = /^$|^(code|errno|syscall|A complete log|Log files were|You can rerun|at )/;

/** Runs npm with `args`, in the project `cwd` or else in an empty one. `npm` defaults to the user's own. */
export function askRegistry(
  { projectDir, signal }: Asker,
  args: readonly string[],
  { cwd, npm }: { cwd?: string; npm?: NpmProgram } = {},
): Promise<Answer> {
  return withSettings(registrySettings(projectDir), async (empty) => {
    const how = { cwd: cwd ?? empty.cwd, env: empty.env, signal };
    const result = await runNpm(['--prefix', how.cwd, ...QUIET, ...args], how, npm);
    return { ...result, code: /^npm (?:error|ERR!) code (\S+)/m.exec(result.stderr)?.[1] };
  });
}

/** Gives `work` an empty project, and an environment in which npm has these settings and no others. */
export function withSettings<T>(
  settings: RegistrySettings,
  work: (how: { cwd: string; env: NodeJS.ProcessEnv }) => Promise<T>,
): Promise<T> {
  return withScratch((cwd) => {
    const files = { npm_config_userconfig: join(cwd, 'user'), npm_config_globalconfig: join(cwd, 'global') };
    writeFileSync(join(cwd, 'package.json'), '{}');
    writeFileSync(files.npm_config_userconfig, npmrcOf({ ...DEFAULTS, ...settings }), { mode: 0o600 });
    const others = Object.entries(userEnvironment()).filter(([name]) => !STEERS_NPM.test(name));
    return work({ cwd, env: { ...Object.fromEntries(others), ...files } });
  });
}

/** Whether the registry is in working order. Any that serves or mirrors the public packages has npm itself. */
export async function registryWorks(asker: Asker): Promise<boolean> {
  if (registrySettings(asker.projectDir).offline === 'true') return false;
  return (await askRegistry(asker, ['view', 'npm', 'name'])).ok;
}

/** npm's own words for a failure, on one line. Undefined when it gave none. */
export function causeOf({ stderr, timedOut }: Answer): string | undefined {
  if (timedOut) return 'it timed out';
  const lines = [...stderr.matchAll(ERROR_LINE)].map(([, line = '']) => line.trim());
  const telling = lines.filter((line) => !SAYS_NOTHING.test(line)).slice(0, 2);
  return telling.length > 0 ? withoutCredentials(telling.join(' ')) : undefined;
}

export function registryFailure(what: string, cause = 'npm gave no reason'): HarnessError {
  return new HarnessError(
    `${what} could not be fetched: ${cause}`,
    'This says nothing about the release. Check your network and `npm config get registry`, then run again.',
  );
}
