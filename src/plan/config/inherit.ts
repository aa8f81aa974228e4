import { join, relative, resolve } from 'node:path';
import { isWithin } from '../../core/folders.js';
import type { Config } from '../../core/generated/types.js';

/** A workspace's config, in the folder `from`, as it applies to the member in `dir`. Its cases and its ledger stay its own. */
export function inheritedConfig(config: Config, from: string, member: { root: string; dir: string }): Config {
  const { cases: _cases, ledger, pack, with: companions, ...shared } = config;
  const { root, dir } = member;
  const own = ledger && resolve(dir, ledger);
  return {
    ...shared,
    ...(own && { ledger: isWithin(dir, own) ? own : join(resolve(from, ledger), relative(root, dir)) }),
    // `pack: tree` is about the root itself, and would keep every member from being proved as a package.
    ...(pack !== 'tree' && pack && { pack }),
    ...(companions && { with: companions.filter((spec) => resolve(from, spec) !== dir) }),
  };
}
