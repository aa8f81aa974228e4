import type { Attested } from '../core/assessment.js';
import type { Claim, Digest, Policy, Release, Result, Verdict } from '../core/generated/types.js';

/** Everything that the gate decides on. */
export interface GateInput {
  release: Release;
  policy: Policy;
  claims: readonly Claim[];
  /** Oldest first. They may be about any subject. */
  results: readonly Attested<Result>[];
  verdicts: readonly Attested<Verdict>[];
  /** The keys of the claims that an interrupted run took on. */
  interruptedClaims: ReadonlySet<string>;
  now: Date;
  advisory?: boolean;
  /** How the subject differs from earlier ones, by their digests, where that is known. */
  changes?: ReadonlyMap<Digest, string>;
}

/** One place in the required matrix. Where a side is not required, any will do. */
export interface Cell {
  os?: string;
  node?: number;
}

export function isInCell(result: Result, { os, node }: Cell): boolean {
  return (
    (os === undefined || result.environment_and_permissions.os === os) &&
    (node === undefined || Number.parseInt(result.host_and_version.node, 10) === node)
  );
}

export function describeCell({ os, node }: Cell): string {
  return `${os === undefined ? '' : ` on ${os}`}${node === undefined ? '' : ` with Node ${node}`}`;
}
