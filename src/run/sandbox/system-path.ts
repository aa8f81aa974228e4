import { existsSync, mkdirSync, readdirSync, readlinkSync, realpathSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findNpm } from '../../core/process/npm.js';

// /usr/local/bin is left out, since that is where old installs of a release are.
const SYSTEM_FOLDERS = ['/usr/bin', '/bin'];
/** Scripts and shebangs need these, whatever commands a release declares. */
export const ALWAYS_ON_PATH: ReadonlySet<string> = new Set([
  'node',
  'nodejs',
  'npm',
  'npx',
  'corepack',
  'env',
  'sh',
  'bash',
]);

/**
 * Builds a case's PATH, using the folder `dir` for links. It has this Node and its npm, and the system's programs
 * apart from global npm installs and any that are named like one of the release's own `commands`.
 */
export function buildSystemPath(dir: string, commands: readonly string[]): string[] {
  if (process.platform === 'win32')
    return [dirname(process.execPath), join(process.env['SystemRoot'] ?? '', 'System32')];

  mkdirSync(dir, { recursive: true });
  const links = nodeLinks();
  const folders = [
    ...new Set(SYSTEM_FOLDERS.filter((folder) => existsSync(folder)).map((folder) => realpathSync(folder))),
  ];
  const programs = folders.flatMap((folder) =>
    readdirSync(folder, { withFileTypes: true }).map((entry) => {
      const path = join(folder, entry.name);
      const global = entry.isSymbolicLink() && readlinkSync(path).includes('node_modules/');
      return {
        name: entry.name,
        path,
        unwanted: (global || commands.includes(entry.name)) && !ALWAYS_ON_PATH.has(entry.name),
      };
    }),
  );

  // A folder cannot be on a PATH in part, so one unwanted program means a link for each of the others.
  const filtered = programs.some(({ unwanted }) => unwanted);
  for (const { name, path, unwanted } of filtered ? programs : []) {
    if (!unwanted && !links.has(name)) links.set(name, path);
  }
  for (const [name, target] of links) symlinkSync(target, join(dir, name));
  return filtered ? [dir] : [dir, ...folders];
}

function nodeLinks(): Map<string, string> {
  const links = new Map([['node', realpathSync(process.execPath)]]);
  const npm = findNpm();
  if (npm) links.set('npm', npm.cli).set('npx', join(npm.dir, 'bin/npx-cli.js'));
  return links;
}
