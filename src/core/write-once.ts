import { randomBytes } from 'node:crypto';
import { fsync } from 'node:fs';
import { type FileHandle, link, open, unlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { errnoOf } from './errors.js';

export interface WriteOnceOptions {
  /** A folder on the same file system, for the temp file. */
  tmp: string;
  mode?: number;
}

/**
 * Makes `path` appear whole and synced, or not at all, and never replaces a file.
 * Resolves to false when the name was taken: of any number of rivals, exactly one gets true.
 */
export async function writeOnce(
  path: string,
  content: string | Uint8Array | Iterable<Uint8Array>,
  { tmp, mode }: WriteOnceOptions,
): Promise<boolean> {
  const temp = tempPathIn(tmp);
  try {
    const file = await open(temp, 'wx', mode);
    try {
      const isWhole = typeof content === 'string' || content instanceof Uint8Array;
      for (const part of isWhole ? [content] : content) await writeFile(file, part);
      await sync(file);
    } finally {
      await file.close();
    }
    if (!(await linkUnlessTaken(temp, path))) return false;
  } finally {
    await unlink(temp).catch(() => {});
  }
  await syncFolder(dirname(path));
  return true;
}

export function tempPathIn(folder: string): string {
  return join(folder, `${randomBytes(12).toString('hex')}.tmp`);
}

async function linkUnlessTaken(temp: string, path: string): Promise<boolean> {
  try {
    await link(temp, path);
    return true;
  } catch (error) {
    if (errnoOf(error) === 'EEXIST') return false;
    throw error;
  }
}

/** Makes the names in a folder survive a power cut. Windows, and some network file systems, have no such call. */
export async function syncFolder(path: string): Promise<void> {
  if (process.platform === 'win32') return;
  const folder = await open(path, 'r');
  try {
    await sync(folder);
  } catch (error) {
    if (errnoOf(error) !== 'EINVAL' && errnoOf(error) !== 'ENOTSUP') throw error;
  } finally {
    await folder.close();
  }
}

/** Yarn's Plug'n'Play replaces file handles with its own, which can neither sync nor write a list of parts. */
function sync({ fd }: FileHandle): Promise<void> {
  return promisify(fsync)(fd);
}
