// The one step with network and the user's registry settings. It runs no package code.
// Every run waits for this step, so the code that starts it is synchronous and loads no library.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HarnessError } from '../../../core/errors.js';
import { type NpmProgram, requireNpm, runNpm } from '../../../core/process/npm.js';
import { type ToolResult, userEnvironment } from '../../../core/process/tool.js';
import type { RunContext } from '../../../run/workspace/host.js';

/** Settings that say where packages come from. Any other could change what is installed. */
const REGISTRY_SETTING =
  /^(registry|@[^:]+:registry|\/\/.+|_auth.*|ca|cafile|cert|key|strict.ssl|(https.)?proxy|noproxy|fetch.\w+.*|(prefer.)?offline|cache|userconfig|globalconfig)$/i;

/** A consumer's defaults, whatever the user's own .npmrc says. */
const CONSUMER_FLAGS = `
  --ignore-scripts --bin-links --package-lock --save --install-strategy=hoisted --location=project
  --include=prod --include=optional --include=peer --omit-lockfile-registry-resolved
  --no-global --no-dry-run --no-force --no-legacy-peer-deps --no-strict-peer-deps --no-engine-strict
  --no-package-lock-only --no-audit --no-fund --no-update-notifier --no-progress --no-json --no-color`
  .trim()
  .split(/\s+/);

/** npm's own retries would keep a user with no network waiting for over a minute. */
const PATIENCE = ['--fetch-retries=1', '--fetch-retry-mintimeout=500', '--fetch-retry-maxtimeout=500'];

export interface Fetch extends ToolResult {
  /** npm's code for the failure, such as ETARGET. */
  code?: string;
}

/** Installs `specs` into the empty folder `prefix`, with scripts off. */
export function fetchPackages(
  context: RunContext,
  prefix: string,
  specs: readonly string[],
  npm?: NpmProgram,
): Promise<Fetch> {
  writeFileSync(join(prefix, 'package.json'), '{ "name": "proofledger-consumer", "private": true }\n');
  return askRegistry(context, prefix, ['install', ...CONSUMER_FLAGS, ...specs], npm);
}

/** Runs npm in `prefix` with the user's and the project's registry settings, and no others of theirs. */
export async function askRegistry(
  context: RunContext,
  prefix: string,
  args: readonly string[],
  npm = requireNpm(),
): Promise<Fetch> {
  const npmrc = join(prefix, '.npmrc');
  writeFileSync(npmrc, registrySettingsOf(context.projectDir), { mode: 0o600 });
  try {
    const result = await runNpm(
      ['--prefix', prefix, '--loglevel=error', ...PATIENCE, ...args],
      { cwd: prefix, env: registryEnvironment(), signal: context.signal },
      npm,
    );
    return { ...result, code: /^npm (?:error|ERR!) code (\S+)/m.exec(result.stderr)?.[1] };
  } finally {
    rmSync(npmrc);
  }
}

/** npm's own words for a failure, on one line. */
export function causeOf({ stderr, timedOut }: Fetch): string {
  if (timedOut) return 'it timed out';
  const lines = stderr
    .split('\n')
    .map((line) => line.replace(/^npm (error|ERR!) ?(notarget|notsup|network|\d{3})?/, '').trim())
    .filter(
      (line) => line && !/^(code|errno|syscall|A complete log|Log files were|You can rerun|at )/.test(line),
    );
  return lines.slice(0, 2).join(' ') || 'npm gave no reason';
}

export function registryFailure(what: string, fetch: Fetch): HarnessError {
  return new HarnessError(
    `${what} could not be fetched: ${causeOf(fetch)}`,
    'This says nothing about the release. Check your network and `npm config get registry`, then run again.',
  );
}

function registrySettingsOf(projectDir: string): string {
  const path = join(projectDir, '.npmrc');
  const text = existsSync(path) ? readFileSync(path, 'utf8') : '';
  return text
    .split(/\r?\n/)
    .filter((line) => REGISTRY_SETTING.test(line.split('=')[0]?.trim() ?? ''))
    .join('\n');
}

function registryEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(userEnvironment()).filter(([name]) => {
      if (/^npm_config_/i.test(name)) return REGISTRY_SETTING.test(name.slice('npm_config_'.length));
      return !/^(npm_\w+|NODE_OPTIONS|NODE_PATH|NODE_ENV|INIT_CWD)$/.test(name);
    }),
  );
}
