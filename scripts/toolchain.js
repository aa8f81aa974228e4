// What the set-up scripts share. It runs before anything is installed, so it uses only Node.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** Runs a step with its output on stderr, so that stdout stays free for `--json`. Exits if it fails. */
function step(program, args) {
  const { status } = spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

export const node = (...args) => step(process.execPath, args);

export const npm = (...args) =>
  process.env.npm_execpath?.endsWith('npm-cli.js')
    ? node(process.env.npm_execpath, ...args)
    : step('npm', args);

export const tsc = (...args) => node('node_modules/typescript/bin/tsc', ...args);

export function installOnce() {
  if (existsSync(join(root, 'node_modules/typescript'))) return;
  // A global install from git, and `npm pack --dry-run`, hand their own flags down to this one.
  npm(
    'ci',
    '--include=dev',
    '--ignore-scripts',
    '--global=false',
    '--dry-run=false',
    '--no-audit',
    '--no-fund',
  );
}
