import { createReadStream } from 'node:fs';
import { errnoOf, messageOf, ProofError } from './errors.js';
import { formatLimit, LIMITS } from './limits.js';
import { decodeText } from './text.js';

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission denied',
};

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
  return decodeText(bytes);
}

export function fileTooLarge(shownAs: string): ProofError {
  const message = `${shownAs} is larger than the limit of ${formatLimit(LIMITS.inputFileBytes)}`;
  return new ProofError('file-too-large', message, 'Check that it is the right file, or split it.');
}
