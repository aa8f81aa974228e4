import { type Attested, claimKey, claimKeyOf, type ClaimStatus } from '../core/assessment.js';
import type { Claim, Result } from '../core/generated/types.js';
import { wasInterrupted, whyUnverified } from './absence.js';
import { type Cell, type GateInput, isInCell } from './evidence.js';
import { type Standing, standingOf } from './standing.js';
import { sortTrials } from './trials.js';
import { waiversFor } from './waivers.js';

export interface ClaimContext {
  /** Every result with the claim's id and host, whatever its digests. */
  related: readonly Attested<Result>[];
  isPaired: boolean;
  /** Why the claim need not have evidence, if so. A result that it does have still counts. */
  excuse?: string;
}

export function statusOf(
  claim: Claim,
  cell: Cell,
  { related, isPaired, excuse }: ClaimContext,
  input: GateInput,
): ClaimStatus {
  const inCell = related.filter(({ predicate: { environment_and_permissions, host_and_version } }) =>
    isInCell({ os: environment_and_permissions.os, node: host_and_version.node }, cell),
  );
  const current = inCell.filter(
    ({ predicate }) =>
      predicate.release_or_commit.digest === input.release.digest &&
      claimKeyOf(predicate) === claimKey(claim),
  );
  const { counted, setAside } = sortTrials(current, input);
  const isInterrupted = wasInterrupted(claim, cell, input);
  const standing: Standing = standingOf(claim, counted, { isPaired, isInterrupted }) ?? {
    status: 'unverified',
    reason:
      setAside ??
      excuse ??
      whyUnverified(
        claim,
        cell,
        inCell.map(({ predicate }) => predicate),
        input,
      ),
  };

  const isWaivable = standing.status === 'failed' || standing.status === 'partial';
  const waivers = isWaivable ? waiversFor(claim, counted, isPaired, input.policy.waive) : [];
  const { status, reason }: Standing =
    waivers.length > 0
      ? {
          status: 'waived',
          reason: `waived: ${waivers.map((waiver) => waiver.reason).join(' ')} (${standing.reason})`,
        }
      : standing;
  const isExcused = excuse !== undefined && status === 'unverified';
  return {
    id: claim.id,
    layer: claim.layer,
    host: claim.host,
    host_version: claim.host_version,
    status,
    reason,
    blocks: status !== 'verified' && status !== 'waived' && !isExcused,
    kind: claim.kind,
    dimension: claim.dimension,
    ...cell,
    trials: counted.length,
    passed: counted.filter(({ result }) => result === 'pass').length,
    records: current.map(({ id }) => id),
    waivers,
    untested: [...new Set([...claim.untested, ...counted.flatMap(({ record }) => record.untested_boundary)])],
  };
}
