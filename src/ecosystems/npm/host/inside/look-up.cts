// Runs in the sandbox. Prints what a program in the workspace finds: the package, and each command on PATH.
const { existsSync } = require('node:fs') as typeof import('node:fs');
const paths = require('node:path') as typeof import('node:path');

const [name = '', ...commands] = process.argv.slice(2);
const firstIn = (folders: readonly string[], entry: string): string | undefined =>
  folders.map((folder) => paths.join(folder, entry)).find((path) => existsSync(path));

function findPackage(): string | undefined {
  if (!process.versions.pnp) return firstIn(require.resolve.paths(`${name}/`) ?? [], `${name}/package.json`);
  const yarn = require('pnpapi') as { resolveToUnqualified(request: string, issuer: string): string };
  try {
    return yarn.resolveToUnqualified(`${name}/package.json`, __filename);
  } catch {
    return undefined;
  }
}

const folders = (process.env.PATH ?? '').split(paths.delimiter);
const found = Object.fromEntries(commands.map((command) => [command, firstIn(folders, command)]));
console.log(JSON.stringify({ package: findPackage(), commands: found }));
