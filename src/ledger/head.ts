import type { Digest, KeyInfo, Role } from '../core/generated/types.js';
import type { Tree } from './tree.js';

/** What a ledger's records add up to: all that it takes to verify the next file, or to write it. Plain JSON. */
export interface Head extends Tree {
  origin: string;
  /** By fingerprint: every key that was ever admitted or merged. */
  keys: Record<string, Member>;
  withheld: Record<Digest, Withheld>;
  /** The keys that signed a merge, each with its vouchers at the time. */
  mergers: Record<string, string[]>;
  files: number;
  /** The last file: its number, its seal's note, and the vouchers of the key that sealed it. */
  last?: { first: number; note: string; vouchers: string[] };
}

export interface Member {
  key: KeyInfo;
  role: Role;
  /** Only an admitted key may append. A merged key only signed lines that a merge brought in. */
  status: 'admitted' | 'retired' | 'merged';
  /** The key itself, the owner that admitted it, that owner's, and so on. Pinning any of them trusts it. */
  vouchers: string[];
  /** The index of the last record that retired it. */
  retiredAt?: number;
}

/** An evidence file that was removed on purpose. */
export interface Withheld {
  digest: Digest;
  reason: string;
  /** Of the record that says so. */
  index: number;
  signer: string;
  date: string;
}

export function emptyHead(): Head {
  return { origin: '', size: 0, frontier: [], keys: {}, withheld: {}, mergers: {}, files: 0 };
}

export function memberOf({ keys }: Pick<Head, 'keys'>, id: string): Member | undefined {
  return Object.hasOwn(keys, id) ? keys[id] : undefined;
}
