import { sha256 } from '../core/digest.js';
import type { KeyChange, KeyInfo, Merge, Withhold } from '../core/generated/types.js';
import { validatorFor } from '../core/validators.js';
import { keyFromInfo, type PublicKey } from './signing/keys.js';
import { parseNote } from './signing/note.js';
import type { Draft, Entry, Resource } from './entry.js';
import { type Head, type Member, memberOf } from './head.js';

/** The types that change what the ledger itself allows. Only an owner signs them. */
const OWN_TYPES = ['genesis', 'key', 'merge', 'withhold'] as const;

export function isOwnType(type: string): type is (typeof OWN_TYPES)[number] {
  return (OWN_TYPES as readonly string[]).includes(type);
}

/** A draft of one of these types, good for one index of one ledger. */
export function ownDraft(
  place: { origin: string; size: number },
  type: (typeof OWN_TYPES)[number],
  subject: Resource,
  fields: object,
): Draft {
  const predicate = { date: new Date().toISOString(), origin: place.origin, index: place.size, ...fields };
  return { type, subject: [subject], predicate };
}

export function keyResource({ id, pem }: KeyInfo): Resource {
  return { name: id, digest: { sha256: sha256(pem) } };
}

/** The key that a ledger's first record names, if it is a genesis. It has to have signed that record. */
export function foundingKey({ type, predicate }: Pick<Entry, 'type' | 'predicate'>): PublicKey | undefined {
  return type === 'genesis' && validatorFor('genesis')(predicate) ? keyFromInfo(predicate.key) : undefined;
}

/** Gives effect to one of the ledger's own records. Returns why it cannot stand, if it cannot. */
export function applyOwnRecord(head: Head, entry: Entry, signer: Member): string | undefined {
  const { type, index } = entry;
  const predicate: unknown = entry.predicate;
  if (!isOwnType(type)) return undefined;
  if (!validatorFor(type)(predicate)) return 'does not match its schema';
  if (predicate.origin !== head.origin) return `was made for another ledger, ${predicate.origin}`;
  if (predicate.index !== index) return `was made for index ${predicate.index}, and is replayed here`;
  if (signer.role !== 'owner') return `is signed by a ${signer.role}, and needs an owner`;
  switch (type) {
    case 'genesis':
      return index === 0 ? undefined : 'is not the first record';
    case 'key':
      return changeKey(head, predicate as KeyChange, signer);
    case 'merge':
      return noteMerge(head, predicate as Merge, signer);
    case 'withhold':
      return noteWithheld(head, entry);
  }
}

function changeKey(head: Head, { action, key, role, index }: KeyChange, signer: Member): string | undefined {
  if (!keyFromInfo(key)) return 'names a key that does not match its fingerprint';
  const known = memberOf(head, key.id);
  if (isLastOwner(head, key.id) && (action === 'retire' || role !== 'owner')) return 'leaves no owner';
  if (action === 'admit') {
    const vouchers = [...new Set([key.id, ...signer.vouchers])];
    head.keys[key.id] = { ...known, key, role, status: 'admitted', vouchers };
  } else {
    if (!known) return 'retires a key that the ledger does not know';
    head.keys[key.id] = { ...known, status: 'retired', retiredAt: index };
  }
  return undefined;
}

export function isLastOwner({ keys }: Head, id: string): boolean {
  const owners = Object.values(keys).filter(({ role, status }) => role === 'owner' && status === 'admitted');
  return owners.length === 1 && owners[0]?.key.id === id;
}

function noteMerge(head: Head, { keys, checkpoint }: Merge, signer: Member): string | undefined {
  if (!parseNote(checkpoint)) return 'has no checkpoint of its source';
  if (!keys.every(({ key }) => keyFromInfo(key))) return 'names a key that does not match its fingerprint';
  for (const { key, role } of keys) head.keys[key.id] ??= { key, role, status: 'merged', vouchers: [] };
  head.mergers[signer.key.id] ??= signer.vouchers;
  return undefined;
}

/** Of a source's own records only this one still counts after a merge, since its file is still gone. */
export function applyMergedRecord(head: Head, entry: Entry): void {
  if (entry.type === 'withhold' && validatorFor('withhold')(entry.predicate)) noteWithheld(head, entry);
}

function noteWithheld(head: Head, { index, signer, predicate }: Entry<unknown>): undefined {
  const { digest, reason, date } = predicate as Withhold;
  head.withheld[digest] ??= { digest, reason, index, signer, date };
}
