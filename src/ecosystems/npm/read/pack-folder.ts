import type { Packed, PackOptions } from '../../../core/ecosystem.js';
import { ProofError } from '../../../core/errors.js';
import { textsOf } from '../../../core/json.js';
import { isPublishable } from './is-package.js';
import { packPackage } from './pack-package.js';
import { packWarnings, unbuiltWarnings } from './pack-warnings.js';
import { packageManagerOf, readProjectManifest } from './package-manager.js';

/** Packs a folder that has a package.json to publish. Any other is left to be packed as a tree. */
export async function packFolder(dir: string, options: PackOptions): Promise<Packed | undefined> {
  const { isAskedFor, toInstall, isFetched, ownFiles } = options;
  const manifest = readProjectManifest(dir);
  if (isAskedFor && !manifest) {
    const next = 'Add one, or say "pack: tree".';
    throw new ProofError('pack-failed', `the config says "pack: npm", but ${dir} has no package.json`, next);
  }
  if (!manifest || !(isAskedFor || toInstall || isPublishable(manifest))) return undefined;

  // Only npm packs a fetched repository: pnpm and Yarn load code from the project even with scripts off.
  const manager = isAskedFor || isFetched ? 'npm' : packageManagerOf(dir, manifest);
  return {
    archive: await packPackage(dir, manager, options),
    isBuilt: ['prepack', 'prepare'].some((name) => textsOf(manifest['scripts']).has(name)),
    warnings: (packed) => [
      ...packWarnings(dir, manifest, packed, ownFiles),
      ...(isFetched ? unbuiltWarnings(manifest) : []),
    ],
  };
}
