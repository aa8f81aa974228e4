import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Packed, PackOptions } from '../../../core/ecosystem.js';
import { ProofError } from '../../../core/errors.js';
import { textsOf } from '../../../core/json.js';
import { shellWord } from '../../../core/text.js';
import { isPublishable } from './is-package.js';
import type { Manifest } from './manifest.js';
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
  const isBuilt = ['prepack', 'prepare'].some((name) => textsOf(manifest['scripts']).has(name));
  const archive = await packPackage(dir, manager, options).catch((error: unknown) => {
    const mayBeUnpacked = isBuilt && options.scripts && !existsSync(join(dir, '.git'));
    throw mayBeUnpacked ? withWayAroundBuild(error, dir, manifest) : error;
  });
  return {
    archive,
    isBuilt,
    warnings: (packed) => [
      ...packWarnings(dir, manifest, packed, ownFiles),
      ...(isFetched ? unbuiltWarnings(manifest) : []),
    ],
  };
}

/** A published package still names its build scripts, but has neither their tools nor their sources. */
function withWayAroundBuild(error: unknown, dir: string, manifest: Manifest): unknown {
  if (!(error instanceof ProofError) || error.code !== 'pack-failed') return error;
  const fields = textsOf(manifest);
  const published = shellWord(`npm:${fields.get('name')}@${fields.get('version')}`);
  const next = [
    'Packing runs its `prepack` and `prepare` scripts. If they build it, install its dependencies first.',
    `If this folder is an unpacked package, it is built already. Prove the archive that it came from, as in \`proofledger run ${published}\`, or run this in the folder:`,
    `  tar -czf ../unpacked.tgz -C .. ${shellWord(basename(dir))} && proofledger run ../unpacked.tgz`,
  ];
  return new ProofError(error.code, error.message, next.join('\n'), { cause: error });
}
