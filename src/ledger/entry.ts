import type { Digest, Role } from '../core/generated/types.js';
import { isObject } from '../core/json.js';

/** One item of an in-toto statement's `subject`. */
export interface Resource {
  name: string;
  digest: Record<string, string>;
}

/** A record that is yet to be signed. */
export interface Draft {
  /** The short name, such as `result`. */
  type: string;
  subject: readonly Resource[];
  /** Its optional `evidence: {label: sha256}` names the record's evidence files. */
  predicate: object;
}

/** A record in a ledger. */
export interface Entry<Predicate = Record<string, unknown>> {
  index: number;
  /** The sha256 of its payload. */
  id: Digest;
  /** The short name; the whole `predicateType` where that is not one of ours. */
  type: string;
  /** The signing key's fingerprint. */
  signer: string;
  /** The signer's role when it signed. */
  role: Role;
  /** Whether the signer is pinned, or was admitted or merged by a trusted owner. */
  trusted: boolean;
  /** Set when a merge brought it in: the origin of the source, and whether that had retired the key. */
  merged?: { from: string; retired: boolean };
  subject: readonly Resource[];
  predicate: Predicate;
}

/** Something that is wrong with a ledger. */
export interface LedgerFinding {
  code: string;
  /** Names the place. */
  message: string;
  /** The first record that it concerns. */
  index?: number;
  /** What to do about it, where that is not obvious. */
  next?: string;
  /** Set where git has switched or joined the branches of a committed ledger. `next` then has a command a line. */
  cause?: 'git';
}

/** Whether a verdict in this record is more than its signer's own claim. */
export function mayConfirm({ role }: Pick<Entry, 'role'>): boolean {
  return role !== 'worker';
}

/** What makes two lines the same record. A payload alone does not, since anyone can sign a copy of it. */
export function identityOf({ id, signer }: Pick<Entry, 'id' | 'signer'>): string {
  return id + signer;
}

export function isDigest(value: unknown): value is Digest {
  return typeof value === 'string' && /^[0-9a-f]{64}$/.test(value);
}

/** The evidence files that a record names, as [label, digest]. */
export function evidenceOf({ predicate: { evidence } }: Pick<Entry, 'predicate'>): [string, Digest][] {
  if (!isObject(evidence)) return [];
  return Object.entries(evidence).filter((pair): pair is [string, Digest] => isDigest(pair[1]));
}
