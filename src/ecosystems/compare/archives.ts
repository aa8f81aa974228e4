// A run keeps the archive that it compared with in the cache, so that an export can carry it with no network.
import { existsSync } from 'node:fs';
import { copyFile, mkdir, rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { cacheFolder } from '../../core/folders.js';
import type { Release } from '../../core/generated/types.js';
import type { Subject } from '../../core/subject.js';
import { tempPathIn } from '../../core/write-once.js';
import { openArchive } from '../../subject/open-archive.js';
import type { HistoryOptions } from './history.js';

function pathOf({ digest }: Release): string {
  return join(cacheFolder(), 'previous', `${digest}.tgz`);
}

export async function keepArchive({ release, archive }: Subject): Promise<void> {
  const path = pathOf(release);
  const temp = tempPathIn(dirname(path));
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await copyFile(archive, temp);
    await rename(temp, path);
  } catch {
    // Without the copy, an export fetches the release again.
  }
}

export async function keptArchive(
  release: Release,
  { scratch, ecosystems, signal }: HistoryOptions,
): Promise<Subject | undefined> {
  const path = pathOf(release);
  return existsSync(path) ? openArchive({ path, shownAs: path, signal }, scratch, ecosystems) : undefined;
}
