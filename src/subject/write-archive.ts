import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { Header, type HeaderData, Pax } from 'tar';
import { type ArchiveMark, markComment } from './archive-mark.js';
import { contentOf, describePath } from './disk-file.js';

export interface ArchiveContent {
  mark: ArchiveMark;
  /** The name of its one root folder. */
  root: string;
  dir: string;
  /** The files and links to take from `dir`, with forward slashes. */
  paths: readonly string[];
}

const BLOCK = 512;
const BATCH_BYTES = 256 * 1024;
/** Not zero, which tar warns about and zip cannot store. */
const FIXED_TIME = new Date('2000-01-01T00:00:00Z');

/** Writes a .tgz that depends only on paths, bytes, execute bits and link targets. */
export async function writeArchive(
  out: string,
  content: ArchiveContent,
  signal?: AbortSignal,
): Promise<void> {
  try {
    await pipeline(batched(blocksOf(content)), createGzip(), createWriteStream(out), { signal });
  } catch (error) {
    signal?.throwIfAborted();
    throw error;
  }
}

function* blocksOf({ mark, root, dir, paths }: ArchiveContent): Generator<Buffer> {
  yield new Pax({ comment: markComment(mark) }, true).encode();
  yield* headerOf({ path: `${root}/`, type: 'Directory', mode: 0o755, size: 0 });
  for (const path of paths.toSorted()) {
    const file = describePath(dir, path);
    if (typeof file !== 'object') continue;
    const { link, size, executable } = file;
    if (link !== undefined) {
      yield* headerOf({
        path: `${root}/${path}`,
        type: 'SymbolicLink',
        mode: 0o777,
        size: 0,
        linkpath: link,
      });
      continue;
    }
    yield* headerOf({ path: `${root}/${path}`, type: 'File', mode: executable ? 0o755 : 0o644, size });
    yield* contentOf(dir, file);
    yield Buffer.alloc((BLOCK - (size % BLOCK)) % BLOCK);
  }
  yield Buffer.alloc(2 * BLOCK);
}

function* headerOf(data: HeaderData): Generator<Buffer> {
  const block = Buffer.alloc(BLOCK);
  const needsPax = new Header({ ...data, uid: 0, gid: 0, mtime: FIXED_TIME }).encode(block);
  if (needsPax) yield new Pax({ path: data.path, linkpath: data.linkpath }).encode();
  yield block;
}

/** Each write to gzip is a trip to another thread, which costs more than a small file does. */
function* batched(chunks: Iterable<Buffer>): Generator<Buffer> {
  let batch: Buffer[] = [];
  let bytes = 0;
  for (const chunk of chunks) {
    batch.push(chunk);
    bytes += chunk.length;
    if (bytes < BATCH_BYTES) continue;
    yield Buffer.concat(batch);
    batch = [];
    bytes = 0;
  }
  yield Buffer.concat(batch);
}
