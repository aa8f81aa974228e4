import type { Attested, ClaimStatus, PastFailure } from '../../core/assessment.js';
import type { Result } from '../../core/generated/types.js';
import type { GateInput } from '../input.js';
import { reviewed } from './trials.js';

/** The failures of this name and version that decide nothing now. Editing or removing a case does not hide them. */
export function pastFailures(input: GateInput, statuses: readonly ClaimStatus[]): PastFailure[] {
  const { results, release, claims } = input;
  const current = new Set(statuses.flatMap(({ records }) => records));
  const ids = new Set(claims.map(({ id }) => id));
  const cases = new Set(claims.map((claim) => claim.case));

  function isPast({ id, predicate }: Attested<Result>): boolean {
    const { arm, release_or_commit: was } = predicate;
    const isSameRelease =
      was.digest === release.digest || (was.name === release.name && was.version === release.version);
    return (
      arm === undefined && isSameRelease && !current.has(id) && reviewed(predicate, input).result === 'fail'
    );
  }
  function whyPast({ release_or_commit, case_id_or_command }: Result): PastFailure['why'] {
    if (!ids.has(case_id_or_command.id)) return 'case-removed';
    if (!cases.has(case_id_or_command.digest)) return 'case-edited';
    return release_or_commit.digest === release.digest ? 'other-setup' : 'other-bytes';
  }

  return results.filter(isPast).map(({ id, predicate }) => ({
    id: predicate.case_id_or_command.id,
    host: predicate.host_and_version.name,
    why: whyPast(predicate),
    record: id,
    date: predicate.date,
  }));
}
