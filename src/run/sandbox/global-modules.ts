// Folders of packages that are installed for the whole machine. `require` falls back to some of them, where
// they would answer for a dependency that the release does not declare.
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import Module from 'node:module';
import { delimiter, dirname, join } from 'node:path';
import { isWithin } from '../../core/folders.js';
import { textsIn } from '../../core/json.js';
import { findNpm } from '../../core/process/npm.js';

const USUAL = ['/usr', '/usr/local'].flatMap((prefix) =>
  ['lib/node_modules', 'lib/node', 'lib/nodejs', 'share/nodejs'].map((folder) => join(prefix, folder)),
);
const COMES_WITH_NODE = new Set(['npm', 'corepack']);
/** Debian's Node reads these parts of itself from its global folder. A host may run it beside another Node. */
const PARTS_OF_DEBIAN_NODE = [
  'cjs-module-lexer/lexer.js',
  'cjs-module-lexer/dist/lexer.js',
  'undici/undici-fetch.js',
  'acorn/dist/acorn.js',
  'acorn-walk/dist/walk.js',
  'minimatch/dist/cjs/index.bundle.js',
].map((path) => join('/usr/share/nodejs', path));

/** The folders that this Node searches and the usual ones, where they hold more than Node brings. */
export function globalFolders(): string[] {
  const byArchitecture = namesIn('/usr/lib')
    .filter((name) => name.includes('-linux-'))
    .map((name) => join('/usr/lib', name, 'nodejs'));
  const folders = [...searchedFolders(), ...USUAL, ...byArchitecture].filter(holdsPackages);
  return [...new Set(folders.map((folder) => realpathSync(folder)))];
}

/** Where `require` looks last, for a program with a home folder of its own and no NODE_PATH. */
export function searchedFolders(): string[] {
  const { globalPaths } = Module as unknown as { globalPaths: string[] };
  const fromVariable = process.env['NODE_PATH']?.split(delimiter) ?? [];
  return globalPaths.filter(
    (folder) =>
      !fromVariable.includes(folder) && !/\.node_(modules|libraries)$/.test(folder) && holdsPackages(folder),
  );
}

/** The files that a distribution's Node loads from outside its program. None is a package that `require` finds. */
export function partsOfNode(): string[] {
  const defined = textsIn(process.config.target_defaults.defines).flatMap(
    (define) => /^NODE_SHARED_BUILTIN_\w+_PATH=(.+)/.exec(define)?.[1] ?? [],
  );
  return [...new Set([...defined, ...PARTS_OF_DEBIAN_NODE])].filter((path) => existsSync(path));
}

/**
 * Debian's npm finds its own dependencies only in the global folder that it lies in. These arguments for
 * bubblewrap put that folder where npm alone looks, and leave a link in npm's place. Undefined for any other npm.
 */
export function npmInMaskedFolder(masked: readonly string[]): string[] | undefined {
  const npm = findNpm()?.dir;
  if (npm === undefined || existsSync(join(npm, 'node_modules/semver'))) return undefined;
  const folder = dirname(npm);
  if (!masked.some((mask) => isWithin(mask, folder))) return undefined;
  return [
    ['--ro-bind', folder, join(folder, '.npm/node_modules')],
    // Some of Debian's packages link to files in /usr/share/javascript.
    ['--symlink', '../../javascript', join(folder, '.npm/javascript')],
    ['--symlink', '.npm/node_modules/npm', npm],
  ].flat();
}

function holdsPackages(folder: string): boolean {
  return namesIn(folder).some((name) => !COMES_WITH_NODE.has(name));
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
