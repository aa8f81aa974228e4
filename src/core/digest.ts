import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import canonicalize from 'canonicalize';
import type { Digest } from './generated/types.js';

export function sha256(data: string | Uint8Array): Digest {
  return createHash('sha256').update(data).digest('hex');
}

/** The digest of a value's RFC 8785 form, so that key order and layout don't matter. */
export function digestOfJson(value: object): Digest {
  return sha256(canonicalize(value) ?? '');
}

/** Enough of a digest to recognise it. */
export function shortDigest(digest: Digest): string {
  return digest.slice(0, 12);
}

export async function fileSha256(path: string): Promise<Digest> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}
