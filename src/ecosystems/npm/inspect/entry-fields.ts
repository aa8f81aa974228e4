import { posix } from 'node:path';
import type { Finding } from '../../../core/generated/types.js';
import { platformOf } from '../read/audience.js';
import { entriesOf } from '../read/entries.js';
import { subpathsOf } from '../read/exports.js';
import { findFile, ships, tidyPath } from '../read/files.js';
import { isCommandOnly, whyMainIsUnused } from '../read/main.js';
import { DECLARATION_FILE, declarationBeside } from '../read/manifest.js';
import { missingTarget } from './missing-target.js';
import type { Package } from './package.js';
import { finding } from './wording.js';

export const BUNDLER_EXTENSIONS = [
  '.js',
  '.json',
  '.node',
  '.mjs',
  '.cjs',
  '.jsx',
  '.ts',
  '.tsx',
  '.vue',
  '.svelte',
];
const TYPE_EXTENSIONS = ['.d.ts', '.ts', '.tsx'];

/** `main`, `types` and their like: the fields that came before `exports`. */
export function checkFields(pkg: Package): Finding[] {
  return [
    ...checkMain(pkg),
    ...checkCompiled(pkg),
    ...['types', 'typings'].flatMap((field) => checkTypes(pkg, field)),
    ...['module', 'browser'].flatMap((field) => checkBundlerField(pkg, field)),
  ];
}

function checkMain(pkg: Package): Finding[] {
  const { main } = pkg.manifest;
  if (typeof main !== 'string' || main === '') return [];
  const extensions = platformOf(pkg.manifest) === undefined ? undefined : BUNDLER_EXTENSIONS;
  if (findFile(pkg.tree, tidyPath(main), extensions) !== undefined) return [];
  const harmless = whyMainIsUnused(pkg.manifest, pkg.tree);
  return [
    missingTarget(pkg, 'entry-missing', { field: 'main', target: main, harmless }, pkg.placeOf('main')),
  ];
}

/** Node refuses TypeScript below node_modules, even in the versions that run it elsewhere. */
function checkCompiled({ manifest, tree, placeOf }: Package): Finding[] {
  if (platformOf(manifest) !== undefined) return [];
  return entriesOf(manifest, tree)
    .filter(({ rank, path }) => rank === 'root' && /\.[cm]?tsx?$/.test(path) && !DECLARATION_FILE.test(path))
    .filter(({ path }) => ships(tree, path))
    .map(({ path }) =>
      finding('entry-not-compiled', 'error', { path }, placeOf(manifest.exports ? 'exports' : 'main')),
    );
}

function checkTypes(pkg: Package, field: string): Finding[] {
  const { manifest, tree } = pkg;
  const target = manifest[field];
  if (typeof target !== 'string' || target === '') return [];
  const path = tidyPath(target);
  const stem = posix.extname(path) === '' ? path : path.replace(/(\.d)?\.[jt]s$/, '');
  if (ships(tree, path) || ships(tree, declarationBeside(path))) return [];
  if (DECLARATION_FILE.test(findFile(tree, stem, TYPE_EXTENSIONS) ?? '')) return [];
  const harmless = whyTypesAreUnused(pkg);
  return [missingTarget(pkg, 'types-missing', { field, target, harmless }, pkg.placeOf(field))];
}

function whyTypesAreUnused({ manifest, tree }: Package): string | undefined {
  if (isCommandOnly(manifest, tree)) return 'the package is used through its commands';
  if (manifest.typesVersions !== undefined) return '"typesVersions" may lead elsewhere';
  if (/"types":/.test(JSON.stringify(subpathsOf(manifest)?.get('.') ?? null))) {
    return 'TypeScript reads "exports" instead';
  }
  const roots = entriesOf(manifest, tree).filter(({ rank }) => rank === 'root');
  const fallbacks = [
    ...roots.map(({ path }) => declarationBeside(path)),
    ...(manifest.exports ? [] : ['index.d.ts']),
  ];
  const found = fallbacks.find((path) => ships(tree, path));
  return found === undefined ? undefined : `TypeScript falls back to ${found}`;
}

function checkBundlerField(pkg: Package, field: string): Finding[] {
  const target = pkg.manifest[field];
  if (typeof target !== 'string' || target === '') return [];
  if (findFile(pkg.tree, tidyPath(target), BUNDLER_EXTENSIONS) !== undefined) return [];
  const isOnlyEntry = pkg.manifest.exports === undefined && entriesOf(pkg.manifest, pkg.tree).length === 0;
  const harmless = isOnlyEntry ? undefined : 'Node does not read that field, though bundlers do';
  return [missingTarget(pkg, 'entry-missing', { field, target, harmless }, pkg.placeOf(field))];
}
