import { type Attested, isBuiltIn, type PastFailure } from '../../core/assessment.js';
import type { Result } from '../../core/generated/types.js';
import { groupBy } from '../../core/group.js';
import { isEarlierVersion } from '../../core/versions.js';
import type { GateInput } from '../input.js';
import { reviewed } from '../v1/trials.js';
import { isTransient } from './steps.js';

/** The cases that an earlier version left failing, and that were then removed or edited. A new version does not hide them. */
export function failuresOfEarlierVersions(input: GateInput): PastFailure[] {
  const { results, release, claims } = input;
  const earlier = results.filter(({ trusted, predicate: { arm, release_or_commit: was } }) => {
    const isOther = was.name === release.name && was.digest !== release.digest;
    return trusted && !arm && isOther && isEarlierVersion(was.version, release.version);
  });
  const versionJustBefore = earlier
    .map(({ predicate }) => predicate.release_or_commit.version)
    .reduce(
      (highest, version) => (highest === null || isEarlierVersion(highest, version) ? version : highest),
      null,
    );

  function whyListed({
    case_id_or_command: { id, digest },
    ...failure
  }: Result): PastFailure['why'] | undefined {
    const namesakes = claims.filter((claim) => claim.id === id);
    if (namesakes.length === 0) return 'case-removed';
    if (failure.release_or_commit.version !== versionJustBefore) return undefined;
    const onHost = namesakes.filter(({ host }) => host === failure.host_and_version.name);
    if (onHost.length === 0) return 'case-removed';
    // A built-in case changes with what the release holds, which is no edit.
    return isBuiltIn(id) || onHost.some((claim) => claim.case === digest) ? undefined : 'case-edited';
  }

  const byCaseAndHost = groupBy(
    earlier,
    ({ predicate }) => `${predicate.case_id_or_command.id}\n${predicate.host_and_version.name}`,
  );
  return [...byCaseAndHost.values()].flatMap((own) => {
    const failure = unfixedFailure(own, input);
    const why = failure && whyListed(failure.predicate);
    return why
      ? { ...pastFailureOf(failure, why), version: failure.predicate.release_or_commit.version ?? undefined }
      : [];
  });
}

/** A case's latest failure, unless it passed afterwards. Passing unchanged on the same bytes only makes it flaky. */
function unfixedFailure(own: readonly Attested<Result>[], input: GateInput): Attested<Result> | undefined {
  const failure = own.findLast(({ predicate }) => reviewed(predicate, input).result === 'fail');
  if (!failure) return undefined;
  const tested = (result: Result): string =>
    result.release_or_commit.digest + result.case_id_or_command.digest;
  const isFixed = own
    .slice(own.indexOf(failure) + 1)
    .map(({ predicate }) => predicate)
    .some(
      (later) =>
        reviewed(later, input).result === 'pass' &&
        (tested(later) !== tested(failure.predicate) || isTransient(failure.predicate)),
    );
  return isFixed ? undefined : failure;
}

export function pastFailureOf({ id, predicate }: Attested<Result>, why: PastFailure['why']): PastFailure {
  const { case_id_or_command, host_and_version, date } = predicate;
  return { id: case_id_or_command.id, host: host_and_version.name, why, record: id, date };
}
