import type { Assessment, ClaimStatus, Omitted } from '../../core/assessment.js';
import type { ErrorFields } from '../../core/errors.js';
import type { Policy, ReadBack, Release } from '../../core/generated/types.js';
import type { Skipped } from '../../core/run-events.js';
import type { LedgerFinding } from '../../ledger/entry.js';
import type { ToolVersion } from '../report/tools.js';
import type { AuditAnswer } from './ledger.js';
import type { WhatChanged } from './release.js';
import type { RootNotice } from './workspace.js';

export interface ExportAnswer extends RootNotice {
  /** Whether the gate is open. A release is exported either way. */
  supported: boolean;
  /** What its pages say first, such as "Failed", and why. */
  title: string;
  summary: string;
  subject: Release;
  claims: ClaimStatus[];
  out: string;
  /** The fingerprint of the key that signed. */
  signer: string;
  /** Whether a Sigstore identity signed too. */
  keyless: boolean;
  size: number;
  checkpoint: string;
  /** The shell command with which a reader checks it. */
  verify: string;
  warnings: string[];
}

/** The audit of an export. `ledger` is the SOURCE that was named. */
export interface ExportAuditAnswer extends AuditAnswer {
  /** Whether the records open the gate, as of the export, for the subject that the auditor means. */
  supported: boolean;
  /** Null when the statement cannot be read. */
  subject: Release | null;
  /** Computed from the records. Empty unless the export is intact. */
  claims: ClaimStatus[];
  /** Null unless the export is intact. */
  export: ExportSummary | null;
  /** Of an audit by a package's name: that its trusted key is not the previous version's, or was not compared. */
  warnings?: string[];
}

export interface ExportSummary extends Pick<Assessment, 'layers' | 'unmet' | 'waivers' | 'history'> {
  evaluated_at: string;
  /** The version of the gate's rules that decided the statuses. */
  rules: number;
  /** What today's rules make of the same records. Null where they decide the same. */
  current_rules: { version: number; ok: boolean; differences: string[] } | null;
  /** The fingerprint of the key that signed the statement. */
  signer: string;
  policy: Policy;
  omitted: Omitted;
  /** What a run on these bytes planned, and the statement makes no claim of. */
  unclaimed: { id: string; host: string }[];
  /** The claims whose definition the export lacks, so that nobody can read or replay them. */
  unreplayable: { id: string; host: string }[];
  with: Release[];
  /** How it differs from the previous release. Absent in an export from before releases were compared. */
  comparison?: WhatChanged;
  tools: ToolVersion[];
  /** Each host that the cited results ran on, with its system and isolation, in words. */
  environments: string[];
  /** What the registry served after `publish`, oldest first. */
  read_backs: ReadBack[];
  /** Null without `--subject`. */
  subject_matches: boolean | null;
  /** proofledger's own files in that subject, which are no part of a tree. A folder ends in a slash. */
  not_compared: string[];
}

/** One claim's outcomes, each `pass`, `fail` or `partial (REASON)`. */
export interface ReplayedClaim {
  id: string;
  host: string;
  recorded: string[];
  replayed: string[];
  /** Whether every outcome of the replay is as recorded. On the auditor's model, it is enough to meet `min_pass` again. */
  same: boolean;
  /** What the replay saw, where it did not pass. */
  detail?: string;
  /** Of a prompt case: whether its recorded turns were played, or the auditor's model was asked. */
  turns?: 'recorded' | 'sampled';
}

export interface EnvironmentDifference {
  /** Such as `node`, `isolation` or `host npm`. */
  what: string;
  recorded: string;
  replayed: string;
}

/** Each side lists the versions that were installed; null where there was none. */
export interface MovedDependency {
  name: string;
  host: string;
  recorded: string | null;
  replayed: string | null;
}

export interface ReplayAnswer {
  /** Whether the export is intact and every outcome is the same. A failure that comes again is the same. */
  ok: boolean;
  intact: boolean;
  /** Whether the export's own gate was open. */
  supported: boolean;
  subject: Release | null;
  findings: LedgerFinding[];
  claims: ReplayedClaim[];
  skipped: Skipped[];
  environment: EnvironmentDifference[];
  dependencies: MovedDependency[];
  /** Set where prompt cases were replayed: what that does and does not show. */
  note?: string;
  /** Set when the harness broke, so that some outcomes are unknown. */
  error?: ErrorFields;
}
