// Starts proofledger for an agent host. A host may install a plugin as bare files, from git or
// from an archive, with no build or no dependencies. Then the command on PATH has to serve.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';

const main = new URL('../dist/src/cli/main.js', import.meta.url);

function isComplete() {
  const require = createRequire(import.meta.url);
  const isInstalled = (name) => require.resolve.paths(name).some((folder) => existsSync(`${folder}/${name}`));
  return existsSync(main) && Object.keys(require('../package.json').dependencies).every(isInstalled);
}

function runFromPath() {
  // On Windows, npm installs a command as a .cmd file, which only a shell can start.
  const child = spawn('proofledger', process.argv.slice(2), {
    stdio: 'inherit',
    shell: process.platform === 'win32',
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal));
  child.on('exit', (code) => (process.exitCode = code ?? 1));
  child.on('error', () => {
    console.error(
      'error: this copy of the plugin is not built or has no dependencies, and proofledger is not on PATH',
    );
    console.error('Install the command with npm install --global, as its README says, and restart the host.');
    process.exitCode = 1;
  });
}

if (isComplete()) await import(main.href);
else runFromPath();
