import type { Finding } from '../../../../core/generated/types.js';
import { errorIf } from '../../../../core/wording.js';
import {
  chooseTarget,
  isValidTarget,
  nodeConditions,
  privateImportsOf,
  starIn,
  subpathsOf,
  targetsIn,
  WAYS,
  type Target,
} from '../../read/exports.js';
import { ships, tidyPath } from '../../read/files.js';
import type { FileTree } from '../../../../core/subject.js';
import { declarationBeside } from '../../read/manifest.js';
import { missingTarget } from '../missing-target.js';
import { isBuiltByGyp, type Package } from '../package.js';
import { finding } from '../wording.js';

/** One key of `exports` or `imports`. */
interface Subpath {
  map: 'exports' | 'imports';
  key: string;
  targets: Target[];
}

/** The conditions of consumers other than Node. None of them falls back past a target whose file is absent. */
const OTHER_CONSUMERS = [
  ['browser', 'module'],
  ['browser', 'worker', 'workerd', 'edge-light'],
  ['react-native'],
  ['deno', 'node'],
  ['bun', 'node'],
  ['style'],
];
const NAMES_CONSUMER = new Set(OTHER_CONSUMERS.flat());

export function checkExports(pkg: Package): Finding[] {
  const subpaths = subpathsOf(pkg.manifest) ?? new Map<string, unknown>();
  const stray = [...subpaths.keys()].find((key) => !key.startsWith('.'));
  if (stray !== undefined) {
    return [finding('exports-keys-mixed', 'error', { key: stray }, pkg.placeOf('exports', stray))];
  }
  return checkMap(pkg, 'exports', subpaths);
}

export function checkPrivateImports(pkg: Package): Finding[] {
  return checkMap(pkg, 'imports', privateImportsOf(pkg.manifest));
}

function checkMap(pkg: Package, map: Subpath['map'], values: Map<string, unknown>): Finding[] {
  // Node dropped keys that end in a slash; packages keep them for its old versions.
  return [...values]
    .filter(([key]) => !key.endsWith('/'))
    .map(([key, value]): Subpath => ({ map, key, targets: targetsIn(value) }))
    .flatMap((subpath) => subpath.targets.flatMap((target) => checkTarget(pkg, subpath, target)));
}

function checkTarget(pkg: Package, subpath: Subpath, target: Target): Finding[] {
  const { map, key } = subpath;
  const { value, conditions } = target;
  const namesPackage = map === 'imports' && typeof value === 'string' && !/^[./]/.test(value);
  const isThere =
    isValidTarget(value) && (hasFile(pkg.tree, key, target) || isBuiltByGyp(pkg, tidyPath(value)));
  if (value === null || namesPackage || isThere) return [];

  const field = [`${map}["${key}"]`, ...conditions].join('.');
  const place = pkg.placeOf(map, key, ...conditions, value);
  const harmless = whyUnused(pkg, subpath, target);
  const severity = errorIf(harmless === undefined);
  if (!isValidTarget(value)) return [finding('exports-target-invalid', severity, { field, value }, place)];
  if (key.includes('*') && value.includes('*')) {
    const isError = harmless === undefined && isInUse(pkg, subpath);
    return [finding('exports-pattern-empty', errorIf(isError), { field, target: value, harmless }, place)];
  }
  const code = isForTypes(target) ? 'types-missing' : 'entry-missing';
  return [missingTarget(pkg, code, { field, target: value, harmless }, place)];
}

function hasFile(tree: FileTree, key: string, target: Target): boolean {
  const path = tidyPath(String(target.value));
  return [path, ...(isForTypes(target) ? [declarationBeside(path)] : [])].some((each) =>
    matchesFile(tree, key, each),
  );
}

function matchesFile(tree: FileTree, key: string, path: string): boolean {
  if (!key.includes('*') || !path.includes('*')) return ships(tree, path);
  return [...tree.files.keys()].some((file) => starIn(path, file) !== undefined);
}

function isForTypes({ conditions }: Target): boolean {
  return conditions.some((condition) => /^types(@|$)/.test(condition));
}

function whyUnused({ tree }: Package, { map, key, targets }: Subpath, target: Target): string | undefined {
  if (map === 'imports') return 'that matters only if the code imports it, which package/imports checks';
  const chosenWith = (...more: string[]): (Target | undefined)[] =>
    WAYS.map((way) => chooseTarget(targets, [...nodeConditions(way, 'older'), ...more]));
  if (!isForTypes(target)) {
    const isForNode = [...chosenWith(), ...chosenWith('module-sync')].includes(target);
    const isPromised = OTHER_CONSUMERS.some((conditions) =>
      WAYS.some((way) => chooseTarget(targets, [way, 'default', ...conditions]) === target),
    );
    return isForNode || (isPromised && target.conditions.some((each) => NAMES_CONSUMER.has(each)))
      ? undefined
      : 'no consumer chooses that target by default';
  }
  const scripts = chosenWith();
  const isOffered = (index: number): boolean => scripts[index] !== undefined || !scripts.some(Boolean);
  const way = chosenWith('types').findIndex((chosen, index) => chosen === target && isOffered(index));
  if (way === -1) return 'TypeScript does not choose that target by default';
  const script = scripts[way]?.value;
  const fallback = typeof script === 'string' ? declarationBeside(tidyPath(script)) : undefined;
  return fallback !== undefined && matchesFile(tree, key, fallback)
    ? `TypeScript falls back to ${fallback}`
    : undefined;
}

/** A pattern names no file in particular, so a stale one is harmless unless users are plainly meant to load it. */
function isInUse({ manifest, tree }: Package, { key, targets }: Subpath): boolean {
  const hasOtherBuild = targets.some((target) => !isForTypes(target) && hasFile(tree, key, target));
  return hasOtherBuild || [...(subpathsOf(manifest)?.keys() ?? [])].every((each) => /\*|\.json$/.test(each));
}
