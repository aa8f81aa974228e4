import type { Digest, Role } from '../../core/generated/types.js';
import type { Trust } from '../../core/trust.js';
import type { Entry, LedgerFinding } from '../../ledger/entry.js';
import type { LedgerAudit } from '../../ledger/records/audit-summary.js';

export interface AuditAnswer extends LedgerAudit {
  ok: boolean;
  /** Null for a bare ledger, which makes no claims. */
  supported: boolean | null;
  ledger: string;
  trust: Trust;
  /** The size of the kept checkpoint. Null without one: then a rollback cannot be ruled out. */
  since: number | null;
}

export interface LoggedRecord extends Omit<Entry, 'subject'> {
  summary: string;
  /** On a plan that has fewer results than it set out to append. */
  interrupted?: { recorded: number; planned: number };
}

export interface LogAnswer {
  /** False when the ledger is damaged, and so none of its records can be relied on. */
  ok: boolean;
  /** Of the whole ledger. */
  size: number;
  records: LoggedRecord[];
  findings: LedgerFinding[];
}

export interface ShownEvidence {
  label: string;
  digest: Digest;
  status: 'present' | 'withheld' | 'missing' | 'edited';
  /** Where it is present. A file that is not text has no `text`. */
  path?: string;
  bytes?: number;
  text?: string;
  /** Why it was withheld. */
  reason?: string;
}

export interface ShowAnswer extends Entry {
  /** False when the ledger, or this record's evidence, is damaged. */
  ok: boolean;
  summary: string;
  /** Whether its key was retired after it signed. */
  retired: boolean;
  evidence: ShownEvidence[];
  findings: LedgerFinding[];
}

export interface MergedSource {
  source: string;
  intact: boolean;
  trusted: boolean;
  size: number;
  /** How many of its records were new here. */
  added: number;
  findings: LedgerFinding[];
}

export interface MergeAnswer {
  /** False when a source is damaged or untrusted. Then none is merged. */
  ok: boolean;
  ledger: string;
  trust: Trust;
  sources: MergedSource[];
}

export interface WithholdAnswer {
  ok: true;
  digest: Digest;
  /** Of the withhold record; null when an earlier one covers the file. */
  index: number | null;
  /** The records that name the file. One that `checked` it may quote a few lines of it, which stay. */
  records: { index: number; label: string; checked: boolean }[];
}

export interface ShowKeyAnswer {
  name: string;
  /** The fingerprint. */
  id: string;
  pem: string;
}

export interface KeyChangeAnswer {
  ok: true;
  id: string;
  status: 'admitted' | 'retired';
  role: Role;
  /** Of the key record; null when the key had that status already. */
  index: number | null;
}
