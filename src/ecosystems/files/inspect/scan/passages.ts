import { closeSync, openSync, readSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { setImmediate } from 'node:timers/promises';
import { lineCounter, withoutBom } from '../../../../core/text.js';
import type { PublishedFile } from './published-files.js';

/** A file's text, or a part of it. Parts overlap, so a match may be seen twice and is never missed. */
export interface Passage {
  file: Omit<PublishedFile, 'onDisk'>;
  text: string;
  /** The line in the file of an offset in `text`. */
  lineAt(offset: number): number;
}

const CHUNK_BYTES = 1024 * 1024;
/** Longer than any secret, private keys included. */
const OVERLAP = 32 * 1024;
const PASSAGES_PER_TURN = 64;
/** Text in UTF-16 with no byte order mark before it, as when PowerShell appends to a file. */
const WIDE_TEXT = /(?:[\t-~]\0){4,}/g;

/** Reads files of any size and encoding, binary ones too, in bounded memory. */
export async function* passagesOf(files: readonly PublishedFile[]): AsyncGenerator<Passage> {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let passages = 0;
  for (const file of files) {
    let previous: Passage | undefined;
    for (const text of textsOf(file.onDisk, chunk)) {
      previous = passageAfter(previous, file, text);
      yield previous;
      // Reads are synchronous for speed, and the cases that run meanwhile must still be served.
      if (++passages % PASSAGES_PER_TURN === 0 || text.length > OVERLAP) await setImmediate();
    }
  }
}

/** The whole of a file that is already in memory. */
export function passageOf(path: string, bytes: Buffer): Passage {
  return passageAfter(undefined, { path, isLeftOut: true }, withoutBom(decoderFor(bytes)(bytes)));
}

function* textsOf(path: string, chunk: Buffer): Generator<string> {
  const descriptor = openSync(path, 'r');
  try {
    let decode: ((bytes: Buffer) => string) | undefined;
    for (let size; (size = readSync(descriptor, chunk)) > 0;) {
      const bytes = chunk.subarray(0, size);
      decode ??= decoderFor(bytes);
      yield withoutBom(decode(bytes));
    }
  } finally {
    closeSync(descriptor);
  }
}

function decoderFor(start: Buffer): (bytes: Buffer) => string {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[start.toString('hex', 0, 2)];
  if (encoding !== undefined) {
    const wide = new TextDecoder(encoding);
    return (bytes) => wide.decode(bytes, { stream: true });
  }
  const narrow = new StringDecoder('utf8');
  return (bytes) => {
    const text = narrow.write(bytes);
    return bytes.includes(0) ? text.replace(WIDE_TEXT, (run) => `${run.replaceAll('\0', '')} `) : text;
  };
}

function passageAfter(previous: Passage | undefined, file: Passage['file'], added: string): Passage {
  const kept = previous === undefined ? 0 : overlapStart(previous.text);
  const text = (previous?.text.slice(kept) ?? '') + added;
  return { file, text, lineAt: lineCounter(text, previous?.lineAt(kept) ?? 1) };
}

/** At the start of a line where there is one nearby, so that `^` in a pattern keeps its meaning. */
function overlapStart(text: string): number {
  const latest = Math.max(0, text.length - OVERLAP);
  const lineStart = text.lastIndexOf('\n', latest) + 1;
  return latest - lineStart < OVERLAP ? lineStart : latest;
}
