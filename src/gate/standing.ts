import { meetsMinPass, type Status } from '../core/assessment.js';
import type { Claim } from '../core/generated/types.js';
import { count } from '../core/text.js';
import type { Trial } from './trials.js';

export interface Standing {
  status: Status;
  reason: string;
}

/** What the trials that count say of a claim. Undefined when there are none. */
export function standingOf(
  claim: Claim,
  trials: readonly Trial[],
  { isPaired, isInterrupted }: { isPaired: boolean; isInterrupted: boolean },
): Standing | undefined {
  const [passes = [], failures = [], partials = []] = ['pass', 'fail', 'partial'].map((result) =>
    trials.filter((trial) => trial.result === result),
  );
  const decided = passes.length + failures.length;
  const tally = `${passes.length} of ${decided}`;
  const [failure, partial] = [failures.at(-1), partials.at(-1)];

  if (failure && passes.length === 0) return { status: 'failed', reason: `failed: ${whyItFailed(failure)}` };
  if (!meetsMinPass(claim, passes.length, failures.length))
    return { status: 'partial', reason: `flaky: ${tally} trials passed` };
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

function whyItFailed({ record, review }: Trial): string {
  if (review) return `the review said no: ${review.reason}`;
  const { checks, findings, errors_total } = record.observed_evidence;
  const check = checks.find(({ ok }) => ok === false);
  if (check)
    return `${check.what}: expected ${check.expected}, observed ${check.observed}`.replaceAll(
      /\s*\n\s*/g,
      ' ',
    );
  const [first] = findings;
  const more = errors_total > 1 ? ` (and ${count(errors_total - 1, 'more error')})` : '';
  return first ? `${first.path ? `${first.path}: ` : ''}${first.message}${more}` : 'see its record';
}
