import type { Attested, UnfinishedWork } from '../core/assessment.js';
import type { Claim, Digest, Plan, Policy, Release, Result, Verdict } from '../core/generated/types.js';

/** Everything that the gate decides on. */
export interface GateInput {
  release: Release;
  policy: Policy;
  claims: readonly Claim[];
  /** Oldest first. They may be about any subject. */
  results: readonly Attested<Result>[];
  verdicts: readonly Attested<Verdict>[];
  unfinished: readonly UnfinishedWork[];
  now: Date;
  advisory?: boolean;
  /** How the subject differs from earlier ones, by their digests, where that is known. */
  changes?: ReadonlyMap<Digest, string>;
  /** Since version 2. Why a folder's build may be out of date, by the digest of the subject or of what is beside it. */
  staleBuilds?: Readonly<Record<Digest, string>>;
  /** Since version 2. Set where no config and no case file was found: the place where they were looked for. */
  noCasesIn?: string;
  plans?: readonly Attested<Plan>[];
}

/** One place in the required matrix. Where a side is not required, any will do. */
export interface Cell {
  os?: string;
  node?: number;
}

/** `place.node` is a whole version, such as 22.1.0, and a cell names only the major. */
export function isInCell(place: { os: string; node: string }, { os, node }: Cell): boolean {
  return (
    (os === undefined || place.os === os) && (node === undefined || Number.parseInt(place.node, 10) === node)
  );
}

export function describeCell({ os, node }: Cell): string {
  return `${os === undefined ? '' : ` on ${os}`}${node === undefined ? '' : ` with Node ${node}`}`;
}
