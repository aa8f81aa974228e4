import type {
  Assessment,
  InterruptedRun,
  Omitted,
  SignedResult,
  SignedVerdict,
} from '../../core/assessment.js';
import type { Digest, Policy, ReadBack, Release } from '../../core/generated/types.js';
import type { TrustBasis } from '../../core/trust.js';
import type { Withheld } from '../../ledger/head.js';
import type { WhatChanged } from '../answers/release.js';
import type { ToolVersion } from './tools.js';

/** Everything that a report says. The same view always renders to the same bytes. */
export interface ReportView {
  release: Release;
  /** What was installed beside it. */
  companions: readonly Release[];
  assessment: Assessment;
  omitted: Omitted;
  comparison?: WhatChanged;
  policy: Policy;
  tools?: readonly ToolVersion[];
  /** The results that the claims and the history cite. */
  results: readonly SignedResult[];
  /** The output that those results name, by the digest of its evidence file. */
  outputs: ReadonlyMap<Digest, OutputText>;
  /** The files and stdin that those results' cases were given, by the case's digest and then by label. */
  inputs: ReadonlyMap<Digest, Readonly<Record<string, string>>>;
  /** The reviews of this release's cases. */
  verdicts: readonly SignedVerdict[];
  /** What the registry served after `publish`, oldest first. */
  readBacks: readonly ReadBack[];
  interrupted: readonly InterruptedRun[];
  withheld: readonly Withheld[];
  /** Null when nothing has been recorded yet, or the ledger is damaged. */
  ledger: LedgerSeal | null;
  trust: TrustBasis;
  /** RFC 3339, UTC. */
  evaluatedAt: string;
  /** The shell command with which a reader checks all of this. */
  verifyCommand: string;
}

export type OutputText = { text: string } | { absent: 'withheld' | 'missing' | 'edited' };

/** The last checkpoint, and who signed it. */
export interface LedgerSeal {
  /** The key's fingerprint. */
  signer: string;
  size: number;
  /** The root of the tree, in base64. */
  root: string;
}
