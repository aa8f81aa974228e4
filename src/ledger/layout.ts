import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { errnoOf, ProofError } from '../core/errors.js';
import type { Digest } from '../core/generated/types.js';
import { listSome } from '../core/text.js';

const RECORD_FILE = /^\d{10}\.jsonl$/;
/** What file managers leave in any folder that they show. */
export const LITTER = /^(\.DS_Store|Thumbs\.db|desktop\.ini|\._.*)$/;
/** What a folder may hold and still become a ledger. */
const HARMLESS = /^(records|evidence|tmp|lost\+found|\.(git|gitattributes|gitignore|gitkeep|npmignore))$/;

/** Relative to the ledger, as messages show it. */
export function recordFileName(first: number): string {
  return `records/${String(first).padStart(10, '0')}.jsonl`;
}

export function evidenceFileName(digest: Digest): string {
  return `evidence/${digest.slice(0, 2)}/${digest}`;
}

export interface Listing {
  /** The number of each record file, in order. */
  numbers: number[];
  /** The other names in records/. */
  strays: string[];
}

/** Lists records/. A folder that is absent or empty is a ledger yet to be made; one with other things is refused. */
export function listRecords(dir: string): Listing {
  const names = namesIn(join(dir, 'records'), dir);
  const numbers = names.filter((name) => RECORD_FILE.test(name)).map((name) => Number(name.slice(0, 10)));
  const strays = names.filter((name) => !RECORD_FILE.test(name));
  if (numbers.length === 0) {
    const others = namesIn(dir, dir).filter((name) => !HARMLESS.test(name));
    const held = [...others, ...strays.map((name) => `records/${name}`)];
    if (held.length > 0) throw notALedger(dir, `it holds ${listSome(held.sort())}`);
  }
  return { numbers: numbers.sort((a, b) => a - b), strays };
}

export function hasLedger(dir: string): boolean {
  return existsSync(join(dir, recordFileName(0))) || listRecords(dir).numbers.length > 0;
}

/** Changes whenever a name in records/ does, so that an append need not list a folder that nobody touched. */
export function listingStamp(dir: string): string {
  const records = join(dir, 'records');
  const stats = existsSync(records) && statSync(records, { bigint: true, throwIfNoEntry: false });
  return stats ? `${stats.ino} ${stats.ctimeNs} ${stats.mtimeNs}` : '';
}

function namesIn(folder: string, dir: string): string[] {
  try {
    return readdirSync(folder).filter((name) => !LITTER.test(name));
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return [];
    throw errnoOf(error) === 'ENOTDIR' ? notALedger(dir, 'there is a file where a folder should be') : error;
  }
}

function notALedger(dir: string, why: string): ProofError {
  const next = 'Name a ledger, which has a records folder, or a new or empty folder for one.';
  return new ProofError('not-a-ledger', `${dir} is not a ledger: ${why}`, next);
}
