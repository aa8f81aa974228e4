import { isBundlerOnly } from '../read/audience.js';
import { entriesOf } from '../read/entries.js';
import { chooseTarget, subpathsOf, targetsIn } from '../read/exports.js';
import { findFile, tidyPath } from '../read/files.js';
import { binsOf } from '../read/manifest.js';
import { installScriptFiles } from './install-scripts.js';
import type { Package } from './package.js';
import type { Timing } from './timing.js';

/**
 * When a user's program runs a piece of code, from most to least certain: as it loads the package or starts a
 * command, as it loads a subpath, on a later call, or `maybe` (in a `try`, in a build for bundlers, and so on).
 */
export const REACHES = ['root', 'subpath', 'later', 'maybe'] as const;
export type Reach = (typeof REACHES)[number];

export interface Visit {
  path: string;
  reach: Reach;
  /** Whose rules resolve its imports. */
  resolver: 'node' | 'bundler';
}

export function furtherReach(reach: Reach, timing: Timing): Reach {
  if (timing === 'guarded' || reach === 'maybe') return 'maybe';
  return timing === 'later' ? 'later' : reach;
}

export function startingPoints(pkg: Package): Visit[] {
  const { manifest, tree } = pkg;
  const resolver = isBundlerOnly(manifest) ? 'bundler' : 'node';
  const programs = [...binsOf(manifest, tree).values(), ...installScriptFiles(pkg)];
  return [
    ...programs.map((path): Visit => ({ path, reach: 'root', resolver: 'node' })),
    ...[...entriesOf(manifest, tree), ...entriesOf(manifest, tree, 'older')].map(({ path, rank }): Visit => ({
      path,
      reach: rank === 'exposed' ? 'maybe' : rank,
      resolver,
    })),
    ...otherBuilds(pkg).map((path): Visit => ({ path, reach: 'maybe', resolver: 'bundler' })),
  ];
}

function otherBuilds({ manifest, tree }: Package): string[] {
  const conditions = ['browser', 'module', 'import', 'default'];
  const exported = [...(subpathsOf(manifest)?.values() ?? [])].map(
    (value) => chooseTarget(targetsIn(value), conditions)?.value,
  );
  return (manifest.exports ? exported : [manifest.module, manifest.browser])
    .filter((target) => typeof target === 'string')
    .flatMap((target) => findFile(tree, tidyPath(target)) ?? []);
}
