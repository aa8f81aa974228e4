import { hash } from 'node:crypto';
import type { Digest } from '../../core/generated/types.js';
import { decodeBase64 } from './envelope.js';
import type { PublicKey } from './keys.js';
import type { Signer } from './signer.js';

/** What a C2SP checkpoint says: this ledger, at this size, has this root. */
export interface Checkpoint {
  origin: string;
  size: number;
  root: Digest;
}

/** A checkpoint as a C2SP signed note with one Ed25519 signature, whose key is named after the origin. */
export interface Note extends Checkpoint {
  /** What the signature covers. */
  body: string;
  /** Four bytes that tell the signing key from others. */
  hint: Buffer;
  signature: Buffer;
}

const BODY = /^([!-*,-~]+)\n([1-9]\d{0,14})\n([A-Za-z0-9+/]{43}=)(?:\n|$)/;

export function signNote(checkpoint: Checkpoint, signer: Signer): string {
  const body = bodyOf(checkpoint);
  const signature = Buffer.concat([keyHint(checkpoint.origin, signer.key), signer.sign(Buffer.from(body))]);
  return `${body}\n\u2014 ${checkpoint.origin} ${signature.toString('base64')}\n`;
}

export function parseNote(text: string): Note | undefined {
  const checkpoint = parseCheckpoint(text);
  if (!checkpoint) return undefined;
  const body = bodyOf(checkpoint);
  const start = `${body}\n\u2014 ${checkpoint.origin} `;
  if (!text.startsWith(start) || !text.endsWith('\n')) return undefined;
  const bytes = decodeBase64(text.slice(start.length, -1));
  if (bytes?.length !== 68) return undefined;
  return { ...checkpoint, body, hint: bytes.subarray(0, 4), signature: bytes.subarray(4) };
}

/** Reads a note's first three lines. Checkpoints are compared by these, whoever signed them. */
export function parseCheckpoint(text: string): Checkpoint | undefined {
  const [, origin, size, encodedRoot] = BODY.exec(text) ?? [];
  const root = decodeBase64(encodedRoot);
  return origin && root ? { origin, size: Number(size), root: root.toString('hex') } : undefined;
}

export function keyHint(origin: string, key: PublicKey): Buffer {
  return Buffer.from(
    hash('sha256', Buffer.concat([Buffer.from(`${origin}\n\x01`), key.raw])).slice(0, 8),
    'hex',
  );
}

function bodyOf({ origin, size, root }: Checkpoint): string {
  return `${origin}\n${size}\n${Buffer.from(root, 'hex').toString('base64')}\n`;
}
