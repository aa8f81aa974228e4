import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { sha256 } from '../core/digest.js';
import type { Digest } from '../core/generated/types.js';
import { syncFolder, writeOnce } from '../core/write-once.js';
import { isDigest } from './entry.js';
import { digestOfFile, readBytes } from './files.js';
import type { Head, Withheld } from './head.js';
import { evidenceFileName } from './layout.js';
import { readLedger } from './read.js';

export type Evidence =
  | { status: 'present'; bytes: Buffer }
  | { status: 'withheld'; withheld: Withheld }
  | { status: 'missing' | 'edited' };

/** Reads an evidence file and checks it against its name. Pass a reading's `head`, if you have one, to save a read. */
export async function readEvidence(dir: string, digest: Digest, head?: Head): Promise<Evidence> {
  if (!isDigest(digest)) return { status: 'missing' };
  const bytes = head?.withheld[digest] ? undefined : readBytes(join(dir, evidenceFileName(digest)));
  if (bytes) return sha256(bytes) === digest ? { status: 'present', bytes } : { status: 'edited' };
  const known = head ?? (await intactHead(dir));
  const withheld = known?.withheld[digest];
  return withheld ? { status: 'withheld', withheld } : { status: 'missing' };
}

async function intactHead(dir: string): Promise<Head | undefined> {
  const { intact, head } = await readLedger(dir, { trust: 'anyone', keep: () => false, memory: false });
  return intact ? head : undefined;
}

/** Like `readEvidence`, without holding the file in memory. */
export function checkEvidence(dir: string, digest: Digest): 'present' | 'missing' | 'edited' {
  const found = digestOfFile(join(dir, evidenceFileName(digest)));
  if (found === undefined) return 'missing';
  return found === digest ? 'present' : 'edited';
}

/** A file that is there already is left as it is, even an edited one: only an audit speaks of damage. */
export async function storeEvidence(dir: string, digest: Digest, bytes: Uint8Array | string): Promise<void> {
  const path = join(dir, evidenceFileName(digest));
  if (existsSync(path)) return;
  if (await mkdir(dirname(path), { recursive: true })) await syncFolder(join(dir, 'evidence'));
  await writeOnce(path, bytes, { tmp: join(dir, 'tmp') });
}

export async function removeEvidence(dir: string, digest: Digest): Promise<void> {
  await rm(join(dir, evidenceFileName(digest)), { force: true });
}
