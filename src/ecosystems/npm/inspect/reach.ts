import { isBundlerOnly, platformOf } from '../read/audience.js';
import { entriesOf } from '../read/entries.js';
import { binsOf } from '../read/manifest.js';
import { installScriptFiles } from './install-scripts.js';
import type { Offered } from './offered.js';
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
  /** Some consumer, of whatever runtime, loads it without a guard. So its syntax has to be sound. */
  isOffered: boolean;
  /** That consumer compiles it first, so it may be in a dialect such as Flow. */
  isCompiled: boolean;
}

const NAMES_SOURCE = /react-native|source|src|flow/;

export function furtherReach(reach: Reach, timing: Timing): Reach {
  if (timing === 'guarded' || reach === 'maybe') return 'maybe';
  return timing === 'later' ? 'later' : reach;
}

export function startingPoints(pkg: Package, offered: readonly Offered[]): Visit[] {
  const { manifest, tree } = pkg;
  const resolver = isBundlerOnly(manifest) ? 'bundler' : 'node';
  const isCompiled = platformOf(manifest) !== undefined;
  const chosen = new Set(offered.filter(({ isIncidental }) => !isIncidental).map(({ path }) => path));
  const programs = [...binsOf(manifest, tree).values(), ...installScriptFiles(pkg)];
  const entries = [...entriesOf(manifest, tree), ...entriesOf(manifest, tree, 'older')];
  return [
    ...programs.map((path): Visit => ({
      path,
      reach: 'root',
      resolver: 'node',
      isOffered: true,
      isCompiled: false,
    })),
    ...entries.map(({ path, rank }): Visit => ({
      path,
      reach: rank === 'exposed' ? 'maybe' : rank,
      resolver,
      isOffered: rank === 'root' || chosen.has(path),
      isCompiled,
    })),
    ...offered.map(({ path, conditions }): Visit => ({
      path,
      reach: 'maybe',
      resolver: 'bundler',
      isOffered: chosen.has(path),
      isCompiled: isCompiled || conditions.some((condition) => NAMES_SOURCE.test(condition)),
    })),
  ];
}
