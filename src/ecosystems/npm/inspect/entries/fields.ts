import { posix } from 'node:path';
import type { Finding } from '../../../../core/generated/types.js';
import { textOf, textsOf } from '../../../../core/json.js';
import { platformOf } from '../../read/audience.js';
import { entriesOf } from '../../read/entries.js';
import { subpathsOf } from '../../read/exports.js';
import { findFile, ships, tidyPath } from '../../read/files.js';
import { isCommandOnly, whyMainIsUnused } from '../../read/main.js';
import { DECLARATION_FILE, declarationBeside } from '../../read/manifest.js';
import { missingTarget } from '../missing-target.js';
import { isBuiltByGyp, type Package } from '../package.js';
import { finding } from '../wording.js';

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
    ...(['module', 'browser'] as const).flatMap((field) => checkBundlerField(pkg, field)),
  ];
}

function checkMain(pkg: Package): Finding[] {
  const { main } = pkg.manifest;
  if (typeof main !== 'string' || main === '') return [];
  const extensions = platformOf(pkg.manifest) === undefined ? undefined : BUNDLER_EXTENSIONS;
  if (findFile(pkg.tree, tidyPath(main), extensions) !== undefined || isBuiltByGyp(pkg, tidyPath(main)))
    return [];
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

/** A bundler goes on to the next field when a file is absent, so it takes all of a consumer's entries to fail it. */
function checkBundlerField(pkg: Package, field: 'module' | 'browser'): Finding[] {
  const { manifest, tree } = pkg;
  const targets = { module: textOf(manifest.module), browser: browserEntry(pkg) };
  const exists = (path?: string): boolean =>
    Boolean(path && findFile(tree, tidyPath(path), BUNDLER_EXTENSIONS));
  const target = targets[field];
  if (!target || exists(target)) return [];
  // `main` serves a bundler too, unless the package says that browsers need a build of their own.
  const hasEntry = exists(targets.module) || exists(targets.browser) || (!targets.browser && exists('.'));
  const harmless = manifest.exports
    ? 'bundlers read "exports" instead'
    : hasEntry
      ? 'a bundler can fall back to another field'
      : undefined;
  return [missingTarget(pkg, 'entry-missing', { field, target, harmless }, pkg.placeOf(field))];
}

/** `browser` names the entry for browsers, or maps files to their replacements, the main one among them. */
function browserEntry({ manifest: { browser }, tree }: Package): string | undefined {
  const main = findFile(tree, '.');
  const replacement = [...textsOf(browser)].find(
    ([file]) => main !== undefined && findFile(tree, tidyPath(file)) === main,
  )?.[1];
  return textOf(browser) ?? (replacement?.startsWith('.') ? replacement : undefined);
}
