import type { FileTree } from '../../../core/subject.js';
import { isObject } from '../../../core/json.js';
import { isValidTarget, matchKey, fillStar, starIn, subpathsOf, targetsIn } from '../read/exports.js';
import { findFile, ships, tidyPath } from '../read/files.js';
import type { Manifest } from '../read/manifest.js';

/** A shipped file that package.json offers to some consumer: Node, a browser, a bundler or another runtime. */
export interface Offered {
  path: string;
  /** The conditions, or the field, that lead to it. */
  conditions: string[];
  /** Only a pattern offers it, and it lies among tests, sources or the like, which need not work. */
  isIncidental: boolean;
}

const FIELDS = ['module', 'browser', 'react-native', 'style', 'main'];
const SIDE_FOLDER =
  /(^|\/)(src|tests?|spec|__\w+__|fixtures?|templates?|examples?|docs?|demos?|coverage|bench\w*|node_modules)\//;

export function offeredFiles(manifest: Manifest, tree: FileTree): Offered[] {
  const subpaths = subpathsOf(manifest);
  if (subpaths === undefined) return FIELDS.flatMap((field) => namedBy(manifest, tree, field));
  const exported = [...subpaths].flatMap(([key, value]) =>
    targetsIn(value).flatMap(({ value: target, conditions }): Offered[] => {
      if (!isValidTarget(target)) return [];
      const path = tidyPath(target);
      if (!key.includes('*') || !path.includes('*'))
        return ships(tree, path) ? [{ path, conditions, isIncidental: false }] : [];
      return [...tree.files.keys()].flatMap((file) => {
        const star = starIn(path, file);
        const isOffered = star !== undefined && matchKey(subpaths, fillStar(key, star))?.[0] === key;
        return isOffered && ships(tree, file)
          ? [{ path: file, conditions, isIncidental: isInSideFolder(star) }]
          : [];
      });
    }),
  );
  return [...exported, ...namedBy(manifest, tree, 'style')];
}

export function isInSideFolder(path: string): boolean {
  return SIDE_FOLDER.test(path);
}

/** `browser` and `react-native` may also map files to their replacements. */
function namedBy(manifest: Manifest, tree: FileTree, field: string): Offered[] {
  const value = manifest[field];
  return (isObject(value) ? Object.values(value) : [value])
    .flatMap(
      (target) => (typeof target === 'string' && target !== '' && findFile(tree, tidyPath(target))) || [],
    )
    .map((path) => ({ path, conditions: [field], isIncidental: false }));
}
