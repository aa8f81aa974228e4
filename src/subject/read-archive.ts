import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { Parser, type ReadEntry } from 'tar';
import { messageOf, ProofError } from '../core/errors.js';
import { formatLimit, LIMITS } from '../core/limits.js';
import { readHead } from '../core/read-head.js';
import { isGzip } from './archive-mark.js';

export interface ArchiveSource {
  path: string;
  /** Its name in an error. */
  shownAs: string;
  signal?: AbortSignal;
}

const CHUNK_BYTES = 256 * 1024;
/** Room for an entry's headers and padding. */
const ENTRY_OVERHEAD = 2048;

export function refusal({ shownAs }: ArchiveSource, why: string): ProofError {
  const next = 'Pack it again, as plain files below one folder. If someone sent it, do not unpack it.';
  return new ProofError('archive-refused', `${shownAs} is refused: ${why}`, next);
}

/** Streams a tar archive's entries, within the limits. `visit` must take each entry's data as it comes. */
export async function readArchive(source: ArchiveSource, visit: (entry: ReadEntry) => void): Promise<void> {
  const parser = new Parser({ strict: true, brotli: false, zstd: false });
  const seen = { entries: 0, bytes: 0, streamed: 0, end: false };
  // With no 'error' listener, and no entry ever paused, every fault is thrown from write() or end().
  parser.on('eof', () => (seen.end = true));
  parser.on('ignoredEntry', ({ path, type }: ReadEntry) => {
    throw refusal(source, `"${path}" is of the type ${type}`);
  });
  parser.on('entry', (entry: ReadEntry) => {
    seen.bytes += entry.size;
    if (++seen.entries > LIMITS.archiveEntries) throw tooLarge(source, `${LIMITS.archiveEntries} entries`);
    if (seen.bytes > LIMITS.unpackedBytes) throw tooLarge(source);
    visit(entry);
    entry.resume();
  });

  const parse = async (chunks: AsyncIterable<Buffer>): Promise<void> => {
    for await (const chunk of chunks) {
      if (seen.streamed === 0 && isGzip(chunk)) throw new Error('it is compressed twice');
      seen.streamed += chunk.length;
      if (seen.streamed > LIMITS.unpackedBytes + seen.entries * ENTRY_OVERHEAD) throw tooLarge(source);
      // The parser would keep whatever follows the end in memory.
      if (!seen.end) parser.write(chunk);
    }
    parser.end();
  };

  const compressed = isGzip(readHead(source.path));
  let fault: unknown;
  const keepFault = (chunks: AsyncIterable<Buffer>): Promise<void> =>
    parse(chunks).catch((error: unknown) => Promise.reject((fault = error)));
  try {
    const file = createReadStream(source.path, { highWaterMark: CHUNK_BYTES, signal: source.signal });
    if (compressed) await pipeline(file, createGunzip({ chunkSize: CHUNK_BYTES }), keepFault);
    else await parse(file);
    if (seen.entries === 0) throw new Error('it holds nothing');
    // gzip has a length and a checksum of its own.
    if (!compressed && !seen.end) throw new Error('it is cut short');
  } catch (error) {
    source.signal?.throwIfAborted();
    throw explained(fault ?? error, source);
  }
}

function explained(error: unknown, { shownAs }: ArchiveSource): unknown {
  if (error instanceof ProofError || (error instanceof Error && 'syscall' in error)) return error;
  const message = `${shownAs} is not a readable .tgz: ${messageOf(error).replace(/^TAR_\w+: /, '')}`;
  const next = 'Check that it is a gzipped tar archive, and download or pack it again.';
  return new ProofError('archive-broken', message, next, { cause: error });
}

function tooLarge({ shownAs }: ArchiveSource, limit = formatLimit(LIMITS.unpackedBytes)): ProofError {
  const message = `${shownAs} unpacks to more than the limit of ${limit}`;
  return new ProofError('archive-too-large', message, 'Check that it is the right file.');
}
