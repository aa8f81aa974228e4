import type { ExportBasis } from '../../core/generated/types.js';
import type { Subject } from '../../core/subject.js';
import type { Trust } from '../../core/trust.js';
import type { LedgerFinding } from '../../ledger/entry.js';
import { type Head, memberOf } from '../../ledger/head.js';
import { readingOf, untrustedFinding } from '../../ledger/read.js';
import { declaredKeys } from '../../ecosystems/npm/read/declared-proof.js';
import { NAMES } from './layout.js';

/** A finding for each untrusted key that signed the statement, the ledger's last seal or a merge. */
export function untrustedInExport({ key }: ExportBasis, head: Head, trust: Trust): LedgerFinding[] {
  const member = memberOf(head, key.id);
  if (member?.status === 'retired') {
    return [{ code: 'untrusted', message: `${NAMES.bundle} is by ${key.id}, which its ledger has retired` }];
  }
  // Merging a key's records does not make that key trusted to sign an export.
  const vouchers = member?.status === 'admitted' ? member.vouchers : [key.id];
  const ofLedger = readingOf(head, [], trust).findings;
  if (vouchers.some((id) => trust.keys.includes(id))) return ofLedger;
  return [
    untrustedFinding(NAMES.bundle, key.id, trust),
    ...ofLedger.filter(({ message }) => !message.includes(key.id)),
  ];
}

/** Adds the fingerprints under `proofledger.trust` in a package that came from the registry. */
export function withPublishedTrust(trust: Trust, published: Subject): Trust {
  const keys = declaredKeys(published);
  if (keys.length === 0) return trust;
  const source = 'proofledger.trust in the published package.json';
  return {
    keys: [...new Set([...trust.keys, ...keys])],
    source: trust.keys.length === 0 ? source : `${source}, and ${trust.source}`,
  };
}

/** An identity that signed the statement vouches for the key in it, and for those that the key relied on. */
export function trustFromIdentity({ key, pinned }: ExportBasis, identity: string): Trust {
  return { keys: [...new Set([key.id, ...pinned])], source: `the Sigstore identity ${identity}` };
}
