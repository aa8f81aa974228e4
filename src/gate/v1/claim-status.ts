import { type Attested, claimKey, claimKeyOf, type ClaimStatus, countTrials } from '../../core/assessment.js';
import type { Claim, Result } from '../../core/generated/types.js';
import { count } from '../../core/text.js';
import { wasInterrupted, whyUnverified } from './unverified.js';
import { type Cell, type GateInput, isInCell } from '../input.js';
import type { Steps } from './steps.js';
import { sortTrials, type Trial } from './trials.js';
import { waiversFor } from './waivers.js';

type Decision = Pick<ClaimStatus, 'status' | 'reason'>;

interface ClaimContext {
  /** Every result with the claim's id and host, whatever its digests. */
  related: readonly Attested<Result>[];
  isPaired: boolean;
  /** Why the claim need not have evidence, if so. A result that it does have still counts. */
  skipReason?: string;
  steps: Steps;
}

export function statusOf(
  claim: Claim,
  cell: Cell,
  { related, isPaired, skipReason, steps }: ClaimContext,
  input: GateInput,
): ClaimStatus {
  const inCell = related.filter(({ predicate: { environment_and_permissions, host_and_version } }) =>
    isInCell({ os: environment_and_permissions.os, node: host_and_version.node }, cell),
  );
  const current = [
    ...inCell.filter(({ predicate }) => claimKeyOf(predicate) === claimKey(claim)),
    ...steps.standIns(claim, cell, input),
  ].filter(({ predicate }) => predicate.release_or_commit.digest === input.release.digest);
  const { counted, setAside } = sortTrials(current, input, steps);
  const isInterrupted = wasInterrupted(claim, cell, input);
  const earlier = inCell.map(({ predicate }) => predicate);
  const found: Decision = statusOfTrials(claim, counted, { isPaired, isInterrupted }, steps) ?? {
    status: 'unverified',
    reason: setAside ?? skipReason ?? whyUnverified(claim, cell, earlier, input),
  };

  const isWaivable = found.status === 'failed' || found.status === 'partial';
  const waivers = isWaivable
    ? waiversFor(claim, counted, { isPaired, waivers: input.policy.waive }, steps)
    : [];
  const accepted = waivers.map((waiver) => waiver.reason).join(' ');
  const { status, reason }: Decision =
    waivers.length > 0 ? { status: 'waived', reason: `waived: ${accepted} (${found.reason})` } : found;
  const maySkip = skipReason !== undefined && status === 'unverified';
  return {
    id: claim.id,
    layer: claim.layer,
    host: claim.host,
    host_version: claim.host_version,
    status,
    reason,
    blocks: status !== 'verified' && status !== 'waived' && !maySkip,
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

/** What the trials that count say of a claim. Undefined when there are none. */
function statusOfTrials(
  claim: Claim,
  trials: readonly Trial[],
  { isPaired, isInterrupted }: { isPaired: boolean; isInterrupted: boolean },
  steps: Steps,
): Decision | undefined {
  const { passes, failures, partials, decided, meetsMinPass } = countTrials(trials, claim.min_pass);
  const tally = `${passes.length} of ${decided}`;
  const [failure, partial] = [failures.at(-1), partials.at(-1)];

  if (failure && passes.length === 0) return { status: 'failed', reason: `failed: ${whyItFailed(failure)}` };
  if (!meetsMinPass)
    return {
      status: 'partial',
      reason: `flaky: ${tally} trials passed${steps.adviceOnFlaky(claim, failures)}`,
    };
  if (partial) {
    const { reason = 'not-shown', observed_evidence } = partial.record;
    return {
      status: 'partial',
      reason: `${reason}: ${observed_evidence.detail ?? 'something was not shown'}`,
    };
  }
  if (decided === 0) return undefined;
  if (decided < claim.trials)
    return {
      status: 'unverified',
      reason: `${isInterrupted ? 'interrupted' : 'missing'}: it needs ${count(claim.trials, 'trial')}, and has ${decided}`,
    };
  if (!isPaired) {
    const other = claim.kind === 'positive' ? 'negative' : 'positive';
    return { status: 'partial', reason: `unpaired: the family ${claim.family} has no ${other} case` };
  }
  return { status: 'verified', reason: `verified: ${tally} ${decided === 1 ? 'trial' : 'trials'} passed` };
}

export function whyItFailed({ record, review }: Trial): string {
  if (review) return `the review said no: ${review.reason}`;
  const { checks, findings, errors_total } = record.observed_evidence;
  const check = checks.find(({ ok }) => ok === false);
  const unmet = check && `${check.what}: expected ${check.expected}, observed ${check.observed}`;
  if (unmet) return unmet.replaceAll(/\s*\n\s*/g, ' ');
  const [first] = findings;
  const more = errors_total > 1 ? ` (and ${count(errors_total - 1, 'more error')})` : '';
  return first ? `${first.path ? `${first.path}: ` : ''}${first.message}${more}` : 'see its record';
}
