import type { Assessment, InterruptedRun, Omitted } from '../../core/assessment.js';
import type { ErrorFields } from '../../core/errors.js';
import type {
  Bump,
  Claim,
  Digest,
  Finding,
  Layer,
  Release,
  Result,
  Verdict,
} from '../../core/generated/types.js';
import type { Skipped } from '../../core/run-events.js';
import type { TrustBasis } from '../../core/trust.js';
import type { LedgerFinding } from '../../ledger/entry.js';
import type { ToolVersion } from '../report/tools.js';
import type { RootNotice } from './workspace.js';

/** How a release differs from the previous one. */
export interface WhatChanged {
  /** Null when nothing was compared. */
  previous: Release | null;
  /** What was compared, or why nothing was, in a few sentences. */
  summary: string;
  /** The smallest step in the version that the changes need. */
  needs: Bump | null;
  breaks: string[];
  /** Losses that users had no reason to count on, such as internal files. */
  doubtful: string[];
  added: string[];
}

export interface RunAnswer extends RootNotice {
  /** No case failed or was vacuous, and the run was carried out. Only `gate` says that a release is proved. */
  ok: boolean;
  subject: Release;
  /** The results that were appended, in the order of the plan. */
  records: Result[];
  /** Absent in a dry run, and when the cases that compare were not selected. */
  comparison?: WhatChanged;
  /** The claims that the run took on. */
  planned: Pick<Claim, 'id' | 'layer' | 'host' | 'host_version' | 'trials' | 'min_pass'>[];
  skipped: Skipped[];
  /** The cases that failed, and that a waiver covers. */
  waived: string[];
  /** The layers in which the subject has no case at all. */
  empty_layers: Layer[];
  /** Where nothing names the hosts: the others that fit the release, which `--host all` adds. */
  other_hosts?: string[];
  /** What packing, and reading the cases, noticed. */
  warnings: Finding[];
  /** Why a member of a workspace was passed over: it is proved already, or has none of the chosen cases. */
  not_run?: 'unchanged' | 'unselected';
  /** The plan's id; null when nothing was recorded. */
  run: Digest | null;
  /** Set when the cases ran and `records` were not stored. */
  recorded?: false;
  /** With `update`: the snapshot files that were written. */
  updated?: string[];
  ledger: string;
  /** With `keep`: the folder that holds the workspaces. */
  kept?: string;
  /** Why the run could not be carried out in full: a broken harness, or an interrupt. */
  error?: ErrorFields;
}

export interface GateAnswer extends Assessment, RootNotice {
  subject: Release;
  ledger: string;
  intact: boolean;
  trusted: boolean;
  trust: TrustBasis;
  /** What is wrong with the ledger. */
  findings: LedgerFinding[];
  omitted: Omitted;
  comparison?: WhatChanged;
  /** The programs from `tools:` that the current results had. */
  tools: ToolVersion[];
  warnings: string[];
  interrupted: InterruptedRun[];
  /** The last seal's signed note, for a later `--since`. */
  checkpoint: string | null;
}

export interface ReviewAnswer {
  /** The id of the record. */
  id: Digest;
  signer: string;
  questions: string[];
  verdict: Verdict;
  /** An earlier rejection, which this review does not overrule. */
  outweighed_by?: Verdict;
}

export interface PackAnswer extends RootNotice {
  subject: Release;
  /** The archive's absolute path. */
  out: string;
  /** Of the archive file. `subject.digest` is of its content. */
  sha256: Digest;
  files: number;
  /** proofledger's own files, which a tree leaves out. */
  left_out: string[];
  warnings: Finding[];
}
