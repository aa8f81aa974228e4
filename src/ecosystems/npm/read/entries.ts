import {
  chooseTarget,
  fillStar,
  isValidTarget,
  matchKey,
  type Resolver,
  nodeConditions,
  starIn,
  subpathsOf,
  targetsIn,
  WAYS,
  type Target,
  type Way,
} from './exports.js';
import { findFile, isDeclaredEsm, tidyPath } from './files.js';
import type { FileTree } from '../../../core/subject.js';
import type { Manifest } from './manifest.js';

/** One way in which Node lets a consumer load the package. */
export interface Entry {
  /** `.` or `./name`. */
  subpath: string;
  way: Way;
  /** The file that Node would load, whether or not it shipped. */
  path: string;
  /** `exposed` is a file that only a catch-all such as `"./*": "./*"` offers, so the author never picked it. */
  rank: 'root' | 'subpath' | 'exposed';
  /** The key with a `*` that it came from. */
  pattern?: string;
  /** The conditions that chose it. */
  conditions: string[];
  /** The conditions under which the same subpath leads to another file. */
  alternatives: string[];
}

/** Every entry that the manifest offers to Node. An ES module offers no `require` unless it says so. */
export function entriesOf(manifest: Manifest, tree: FileTree, resolver: Resolver = 'current'): Entry[] {
  const subpaths = subpathsOf(manifest);
  const entries =
    subpaths === undefined
      ? mainEntries(manifest, tree)
      : [...subpaths.keys()].flatMap((key) =>
          WAYS.flatMap((way) => exportedEntries(subpaths, key, { way, resolver }, tree)),
        );
  return entries
    .filter(
      ({ way, path, conditions }) =>
        way === 'import' ||
        conditions.some((each) => each === way || each === 'module-sync') ||
        !isDeclaredEsm(tree, path),
    )
    .sort((a, b) => Number(b.rank === 'root') - Number(a.rank === 'root'));
}

function mainEntries({ main, browser }: Manifest, tree: FileTree): Entry[] {
  const path = findFile(tree, '.') ?? (typeof main === 'string' && main !== '' ? tidyPath(main) : undefined);
  if (path === undefined) return [];
  const alternatives =
    typeof browser === 'string' && findFile(tree, tidyPath(browser)) !== path ? ['browser'] : [];
  return WAYS.map((way) => ({ subpath: '.', way, path, rank: 'root', conditions: [], alternatives }));
}

function exportedEntries(
  subpaths: Map<string, unknown>,
  key: string,
  { way, resolver }: { way: Way; resolver: Resolver },
  tree: FileTree,
): Entry[] {
  const targets = targetsIn(subpaths.get(key));
  const target = chooseTarget(targets, nodeConditions(way, resolver));
  // Node dropped keys that end in a slash; packages keep them for its old versions.
  if (typeof target?.value !== 'string' || key.endsWith('/') || !key.startsWith('.')) return [];
  const path = tidyPath(target.value);
  const common = { way, conditions: target.conditions, alternatives: alternativesTo(target, targets) };
  if (!key.includes('*')) return [{ ...common, subpath: key, path, rank: key === '.' ? 'root' : 'subpath' }];
  if (!isValidTarget(target.value)) return [];

  const rank = isCatchAll(key, target.value) ? 'exposed' : 'subpath';
  return [...tree.files.keys()].flatMap((file): Entry[] => {
    const star = starIn(path, file);
    if (star === undefined) return [];
    const subpath = fillStar(key, star);
    return matchKey(subpaths, subpath)?.[0] === key
      ? [{ ...common, subpath, path: file, rank, pattern: key }]
      : [];
  });
}

function isCatchAll(key: string, value: string): boolean {
  return key.startsWith('./*') || key.split('*')[0] === value.split('*')[0];
}

function alternativesTo(chosen: Target, targets: readonly Target[]): string[] {
  const others = targets.filter(({ value }) => typeof value === 'string' && value !== chosen.value);
  return [...new Set(others.flatMap(({ conditions }) => conditions))].filter(
    (condition) => !/^(import|require|default|module|node|types.*)$/.test(condition),
  );
}
