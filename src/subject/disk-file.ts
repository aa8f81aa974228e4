import { closeSync, lstatSync, openSync, readlinkSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { ProofError, undefinedIfAbsent } from '../core/errors.js';
import type { TreeFile } from '../core/subject.js';

/** A file or link of a folder, not yet read. */
export interface DiskFile extends Omit<TreeFile, 'id'> {
  /** Relative, with forward slashes. */
  path: string;
}

const CHUNK_BYTES = 1024 * 1024;

/** Undefined for a path that has gone, and for what git cannot hold, such as a socket. */
export function describePath(dir: string, path: string): DiskFile | 'folder' | undefined {
  try {
    const stats = lstatSync(join(dir, path));
    if (stats.isDirectory()) return 'folder';
    if (stats.isSymbolicLink())
      return { path, size: 0, executable: false, link: readlinkSync(join(dir, path)) };
    return stats.isFile() ? { path, size: stats.size, executable: (stats.mode & 0o100) !== 0 } : undefined;
  } catch (error) {
    return undefinedIfAbsent(error);
  }
}

/** Reads exactly `size` bytes or fails, since that size is already written in a tar header or a blob id. */
export function* contentOf(dir: string, { path, size }: DiskFile): Generator<Buffer> {
  const descriptor = openSync(join(dir, path), 'r');
  try {
    for (let left = size; left > 0;) {
      const chunk = Buffer.allocUnsafe(Math.min(left, CHUNK_BYTES));
      const length = readSync(descriptor, chunk);
      if (length === 0) {
        const next = 'Stop what is writing to it, and try again.';
        throw new ProofError('file-changed', `${path} changed while it was being read`, next);
      }
      left -= length;
      yield chunk.subarray(0, length);
    }
  } finally {
    closeSync(descriptor);
  }
}
