import type { Attested } from '../../core/assessment.js';
import { parseDuration } from '../../core/duration.js';
import type { Result, Verdict } from '../../core/generated/types.js';
import { isPublicSource } from '../../core/subject.js';
import type { GateInput } from '../input.js';
import type { Steps } from './steps.js';

/** A current result, as the gate takes it. */
export interface Trial {
  record: Result;
  /** A review turns a `manual` partial into a pass or a failure. */
  result: Result['result'];
  review?: Verdict;
}

export interface SortedTrials {
  counted: Trial[];
  /** Why the latest result that does not count was left out. It reads as a `reason`, such as "stale: ...". */
  setAside?: string;
}

/** Decides which of a claim's current results count. */
export function sortTrials(
  current: readonly Attested<Result>[],
  input: GateInput,
  steps: Steps,
): SortedTrials {
  const counted: Trial[] = [];
  let setAside: string | undefined;
  for (const record of current.filter(({ predicate }) => predicate.arm === undefined)) {
    const trial = reviewed(record.predicate, input);
    const objection = !record.trusted
      ? `untrusted: its evidence is signed by ${record.signer}, and that key or its ledger is not trusted`
      : trial.result === 'pass' && steps.objectionToPass(record, input);
    if (objection) setAside = objection;
    else counted.push(trial);
  }
  return { counted: withoutSuperseded(counted, input, steps), setAside };
}

/** Applies the reviews of a `manual` result. One that says no outweighs any that say yes. */
export function reviewed(record: Result, { verdicts }: GateInput): Trial {
  if (record.reason !== 'manual') return { record, result: record.result };
  const reviews = verdicts.filter(
    ({ trusted, predicate }) =>
      trusted &&
      predicate.case.digest === record.case_id_or_command.digest &&
      predicate.release_or_commit.digest === record.release_or_commit.digest &&
      (predicate.setups?.includes(record.host_and_version.setup) ?? true),
  );
  const review =
    reviews.find(({ predicate }) => !predicate.passed) ??
    reviews.find(({ mayConfirm, retired, predicate }) => mayConfirm && !retired && !predicate.self_claimed);
  if (!review) return { record, result: 'partial' };
  return { record, result: review.predicate.passed ? 'pass' : 'fail', review: review.predicate };
}

/** Why a pass does not count. A failure counts in spite of all these. */
export function objectionToPass(
  { predicate, retired, signer }: Attested<Result>,
  { policy, now }: GateInput,
): string | undefined {
  const { max_age, isolation, public_source } = policy.require;
  const level = predicate.environment_and_permissions.isolation;
  if (retired) return `untrusted: it passed under the key ${signer}, which has been retired`;
  if (max_age !== undefined && !(now.getTime() - Date.parse(predicate.date) <= parseDuration(max_age))) {
    return `stale: its pass of ${predicate.date.slice(0, 10)} is older than max_age, ${max_age}`;
  }
  if (isolation !== undefined && level !== isolation && level !== 'bubblewrap') {
    return `missing: it passed under ${level} isolation, and ${isolation} is required`;
  }
  if (public_source && !isPublicSource(predicate.release_or_commit.source)) {
    return 'missing: it passed on bytes that did not come from a public source, and public_source is required';
  }
  return undefined;
}

/** Only a partial result can be superseded here, and only by another run. */
function withoutSuperseded(trials: readonly Trial[], input: GateInput, steps: Steps): Trial[] {
  const supersedes = (later: Trial, earlier: Trial): boolean =>
    steps.replaces(later, earlier) &&
    later.record.run !== earlier.record.run &&
    steps.isLater(later.record, earlier.record, input);
  return trials.filter(
    (trial) => trial.result !== 'partial' || !trials.some((other) => supersedes(other, trial)),
  );
}
