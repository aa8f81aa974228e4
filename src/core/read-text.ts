import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { errnoOf, messageOf, ProofError } from './errors.js';
import { formatLimit, LIMITS } from './limits.js';
import { lineAt, withLfEndings } from './text.js';

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission denied',
};

/** Reads bytes as UTF-8, or as the UTF-16 that a BOM announces, with any line ending. */
export function decodeText(bytes: Uint8Array): string {
  return withLfEndings(legacyHookDecode(bytes));
}

/** Reads a file that a user wrote or saved. `shownAs` is its name in an error. */
export async function readText(path: string, shownAs = path): Promise<string> {
  const chunks: Buffer[] = [];
  try {
    for await (const chunk of createReadStream(path, { end: LIMITS.inputFileBytes }))
      chunks.push(chunk as Buffer);
  } catch (error) {
    const cause = CAUSES[errnoOf(error) ?? ''] ?? messageOf(error);
    throw new ProofError('file-unreadable', `cannot read ${shownAs}: ${cause}`, 'Check the path.', {
      cause: error,
    });
  }
  const bytes = Buffer.concat(chunks);
  if (bytes.length > LIMITS.inputFileBytes) throw fileTooLarge(shownAs);
  const text = decodeText(bytes);
  // Text that was decoded wrongly would never match, and so would pass every `not_contains`.
  const garbled = isUtf8(bytes) ? text.indexOf('\0') : text.replaceAll('\0', '\ufffd').indexOf('\ufffd');
  if (garbled === -1) return text;
  const message = `${shownAs}:${lineAt(text, garbled)}: this line is not UTF-8 text`;
  throw new ProofError('file-invalid', message, 'Save the file as UTF-8.');
}

export function fileTooLarge(shownAs: string): ProofError {
  const message = `${shownAs} is larger than the limit of ${formatLimit(LIMITS.inputFileBytes)}`;
  return new ProofError('file-too-large', message, 'Check that it is the right file, or split it.');
}
