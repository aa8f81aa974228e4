import { constants, gunzipSync } from 'node:zlib';
import { readHead } from '../core/read-head.js';

/** Says what kind of archive proofledger wrote. It is stored as a comment in a pax global header, as in `git archive`. */
export type ArchiveMark = 'tree' | 'export';

const TAR_BLOCK = 512;

export function markComment(mark: ArchiveMark): string {
  return `proofledger ${mark}`;
}

/** Reads only the start of the file. */
export function markOf(path: string): ArchiveMark | undefined {
  try {
    const start = gunzipSync(readHead(path), { finishFlush: constants.Z_SYNC_FLUSH });
    const firstRecord = start.toString('latin1', TAR_BLOCK, 2 * TAR_BLOCK);
    return /^\d+ comment=proofledger (tree|export)\n/.exec(firstRecord)?.[1] as ArchiveMark | undefined;
  } catch {
    return undefined;
  }
}

export function isGzip([first, second]: Uint8Array): boolean {
  return first === 0x1f && second === 0x8b;
}
