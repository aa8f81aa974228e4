import { isBuiltIn } from '../../core/assessment.js';
import { listSome } from '../../core/text.js';
import type { AssessedRelease } from './assess-release.js';

/** What an open gate did not look at, and its user may think that it did. */
export function blindSpots(assessed: AssessedRelease): string[] {
  return [...assessed.buildWarnings, ...wrongFolder(assessed), ...untrustedFailures(assessed)];
}

function wrongFolder({
  input: { noCasesIn, release },
  records: { plans, results },
}: AssessedRelease): string[] {
  const hadMore =
    plans.some(({ predicate }) => predicate.configured && predicate.subject.digest === release.digest) ||
    results.some(
      ({ predicate }) =>
        predicate.release_or_commit.digest === release.digest && !isBuiltIn(predicate.case_id_or_command.id),
    );
  if (noCasesIn === undefined || !hadMore) return [];
  return [
    `these bytes were run with a config or case files, and ${noCasesIn} has neither. So this gate asked only for the built-in cases, by the default policy.`,
  ];
}

function untrustedFailures({ assessment, records }: AssessedRelease): string[] {
  const cited = new Set(assessment.claims.flatMap((claim) => claim.records));
  const failures = records.results.filter(
    ({ id, trusted, predicate }) =>
      !trusted && cited.has(id) && predicate.result === 'fail' && !predicate.arm,
  );
  const ids = new Set(failures.map(({ predicate }) => predicate.case_id_or_command.id));
  const signers = new Set(failures.map(({ signer }) => signer));
  if (failures.length === 0) return [];
  return [
    `${listSome([...ids])} failed under ${listSome([...signers])}, which is not trusted, so that does not count.`,
  ];
}
