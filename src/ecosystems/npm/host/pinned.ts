import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, realpath, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { HarnessError, messageOf } from '../../../core/errors.js';
import { cacheFolder } from '../../../core/folders.js';
import { remembered } from '../../../core/remember.js';
import { removeFolder } from '../../../core/remove.js';
import type { RunContext } from '../../../run/workspace/host.js';
import { fetchPackages } from './registry.js';

const installing = new Map<string, Promise<string>>();

/** Where a pinned package is, or would be, installed. The folder exists only once the install is whole. */
export function pinnedFolder(name: string, version: string): string {
  const label = `${name}@${version}-${process.platform}-${process.arch}`;
  return join(cacheFolder(), 'programs', label.replaceAll(/[^\w@.-]/g, '+'));
}

/**
 * Installs a package into the product's cache on first use, with scripts off, and resolves to its node_modules.
 * A copy on the user's machine is never picked up.
 */
export async function installPinned(context: RunContext, name: string, version: string): Promise<string> {
  const folder = pinnedFolder(name, version);
  if (!existsSync(folder)) {
    await remembered(installing, folder, () =>
      download(context, `${name}@${version}`, folder).finally(() => installing.delete(folder)),
    );
  }
  return realpath(join(folder, 'node_modules'));
}

async function download(context: RunContext, spec: string, folder: string): Promise<string> {
  context.note(`installing ${spec} into the cache (first use only)`);
  const staging = await mkdir(join(folder, '..'), { recursive: true })
    .then(() => mkdtemp(`${folder}.partial-`))
    .catch((cause: unknown) => {
      const next = 'Set PROOFLEDGER_CACHE to a folder that you can write.';
      throw new HarnessError(`the cache cannot be written: ${messageOf(cause)}`, next, { cause });
    });
  try {
    await fetchPackages(context, staging, [spec]);
    // Another run may have got there first, which is as good.
    await rename(staging, folder).catch((error: unknown) => {
      if (!existsSync(folder)) throw error;
    });
    return folder;
  } finally {
    removeFolder(staging);
  }
}
