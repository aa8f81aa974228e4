// `npm start`: builds proofledger, then proves its own packed release, or the SUBJECT that is given.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { node, root } from './toolchain.js';

const args = process.argv.slice(2);
const subject = args[0]?.startsWith('-') ? undefined : args[0];
const cwd = subject === undefined ? root : (process.env.INIT_CWD ?? process.cwd());

/** Our own release gets only the hosts that need no download. An archive must not get our cases. */
function configFlags() {
  if (subject === undefined) return args.includes('--host') ? [] : ['--host', 'npm', '--host', 'mcp'];
  if (resolve(cwd) !== resolve(root) || args.includes('--config')) return [];
  const isFolder = statSync(resolve(cwd, subject), { throwIfNoEntry: false })?.isDirectory();
  return isFolder ? [] : ['--config', join(root, 'scripts/no-cases.yaml')];
}

function proofledger(command) {
  const argv = [join(root, 'dist/src/cli/main.js'), command, ...args, ...configFlags()];
  const { status } = spawnSync(process.execPath, argv, { cwd, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

node('scripts/build.js');
proofledger('run');
// Flags are for `run`, and may have narrowed it.
if (!args.some((arg) => arg.startsWith('-'))) {
  console.log();
  proofledger('gate');
}
