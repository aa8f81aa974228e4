import { createHash, type Hash } from 'node:crypto';
import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { undefinedIfAbsent } from '../core/errors.js';
import type { Digest } from '../core/generated/types.js';
import { LineSplitter } from '../core/lines.js';
import { MAX_LINE_BYTES } from './statement.js';

// Reads are synchronous: a ledger is many small files, and the thread pool is kept for signatures.

const CHUNK_BYTES = 1024 * 1024;

/** A line without its LF, or why a file has no more. */
export type Line = Buffer | 'unended' | 'too-long';

interface OpenFile {
  descriptor: number;
  size: number;
}

/** Undefined when it is absent. Anything but a plain file reads as empty, so that a pipe cannot hang a reader. */
function openFile(path: string): OpenFile | undefined {
  try {
    const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const stats = fstatSync(descriptor);
    return { descriptor, size: stats.isFile() ? stats.size : 0 };
  } catch (error) {
    return undefinedIfAbsent(error);
  }
}

function* chunksOf({ descriptor, size }: OpenFile, start = 0): Generator<Buffer> {
  try {
    for (let offset = start; offset < size;) {
      const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - offset));
      const length = readSync(descriptor, chunk, 0, chunk.length, offset);
      if (length === 0) return;
      offset += length;
      yield chunk.subarray(0, length);
    }
  } finally {
    closeSync(descriptor);
  }
}

/** Undefined when the file is absent. */
export function readLines(path: string): Iterable<Line> | undefined {
  const file = openFile(path);
  return file && linesOf(file);
}

function* linesOf(file: OpenFile): Generator<Line, void, undefined> {
  const splitter = new LineSplitter(MAX_LINE_BYTES);
  for (const chunk of chunksOf(file)) {
    for (const { bytes, size } of splitter.add(chunk)) {
      if (size > MAX_LINE_BYTES) return yield 'too-long';
      yield bytes;
    }
    if (splitter.pendingSize > MAX_LINE_BYTES) return yield 'too-long';
  }
  if (splitter.pendingSize > 0) yield 'unended';
}

export function readBytes(path: string): Buffer | undefined {
  const file = openFile(path);
  return file && Buffer.concat([...chunksOf(file)]);
}

export function digestOfFile(path: string): Digest | undefined {
  const file = openFile(path);
  return file && digestOfChunks(createHash('sha256'), chunksOf(file));
}

/** Covers a file's size and its end, which is all of it unless it is large. So its cost is bounded. */
export function digestOfTail(path: string): Digest | undefined {
  const file = openFile(path);
  if (!file) return undefined;
  const start = Math.max(0, file.size - 2 * MAX_LINE_BYTES);
  return digestOfChunks(createHash('sha256').update(`${file.size}\n`), chunksOf(file, start));
}

function digestOfChunks(hash: Hash, chunks: Iterable<Buffer>): Digest {
  for (const chunk of chunks) hash.update(chunk);
  return hash.digest('hex');
}
