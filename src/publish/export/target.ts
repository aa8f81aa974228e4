import { existsSync, readdirSync, statSync } from 'node:fs';
import { mkdir, mkdtemp, rename } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { ProofError } from '../../core/errors.js';
import { isWithin } from '../../core/folders.js';
import { removeFolder } from '../../core/remove.js';
import { listSome } from '../../core/text.js';
import { walkFiles } from '../../core/walk.js';
import { LITTER } from '../../ledger/layout.js';
import { markOf } from '../../subject/archive-mark.js';
import { writeArchive } from '../../subject/write-archive.js';
import { isExport, NAMES } from './layout.js';

/** Where an export goes. */
export interface Target {
  path: string;
  isArchive: boolean;
}

/** Reads `--out`. An export takes the place of nothing but an earlier export. */
export function targetOf(out: string, cwd: string, ledger: string): Target {
  const path = resolve(cwd, out);
  const target = { path, isArchive: /\.(tgz|tar\.gz)$/i.test(out) };
  const overlaps = isWithin(ledger, path) || isWithin(path, ledger);
  const obstacle = overlaps ? 'overlaps the ledger' : obstacleAt(target);
  if (obstacle === undefined) return target;
  const next = 'Name a new folder or .tgz, such as --out proof.tgz. Only an earlier export is replaced.';
  throw new ProofError('usage', `--out ${out} ${obstacle}`, next);
}

function obstacleAt({ path, isArchive }: Target): string | undefined {
  if (/\.(tar|zip)$/i.test(path)) return 'names a kind of archive that proofledger does not write';
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (stats.isDirectory() === isArchive) return isArchive ? 'is a folder' : 'is a file';
  if (isArchive)
    return stats.isFile() && (stats.size === 0 || markOf(path) === 'export') ? undefined : 'is not an export';
  const own: readonly string[] = isExport(path) ? Object.values(NAMES) : [];
  const others = readdirSync(path).filter((name) => !own.includes(name) && !LITTER.test(name));
  return others.length > 0 ? `holds other things: ${listSome(others.sort())}` : undefined;
}

/** Has `fill` write a folder, and puts that in the target's place. Nobody sees half an export. */
export async function writeTarget(
  { path, isArchive }: Target,
  fill: (dir: string) => Promise<void>,
  signal?: AbortSignal,
): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const staging = await mkdtemp(join(dirname(path), `.${basename(path)}-`));
  try {
    const [dir, archive] = [join(staging, 'new'), join(staging, 'new.tgz')];
    await mkdir(dir);
    await fill(dir);
    signal?.throwIfAborted();
    if (isArchive)
      await writeArchive(archive, { mark: 'export', root: 'proof', dir, paths: [...walkFiles(dir)] }, signal);
    else if (existsSync(path)) await rename(path, join(staging, 'old'));
    await rename(isArchive ? archive : dir, path);
  } finally {
    removeFolder(staging);
  }
}
