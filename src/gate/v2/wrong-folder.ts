import { type Attested, type ClaimStatus, isBuiltIn } from '../../core/assessment.js';
import type { Result } from '../../core/generated/types.js';
import { listSome } from '../../core/text.js';
import type { GateInput } from '../input.js';
import { reviewed } from '../v1/trials.js';

/** A gate that is run in the wrong folder finds no config and no cases, and must not take that for their removal. */
export function failuresOutOfSight(input: GateInput, statuses: readonly ClaimStatus[]): string[] {
  if (input.noCasesIn === undefined) return [];
  const trials = input.results.filter(
    ({ trusted, predicate }) =>
      trusted && !predicate.arm && predicate.release_or_commit.digest === input.release.digest,
  );
  const cited = new Set(statuses.flatMap(({ records }) => records));
  const configured = new Set(
    input.plans?.filter(({ predicate }) => predicate.configured).map(({ id }) => id),
  );
  const nameOf = ({ case_id_or_command, host_and_version }: Result): string =>
    `${case_id_or_command.id} on ${host_and_version.name}`;

  // A config's hosts and settings give a built-in case other terms. The last run with a config speaks for those.
  const lastConfigured = new Map(
    trials
      .filter(({ predicate }) => configured.has(predicate.run))
      .map(({ predicate }) => [nameOf(predicate), predicate]),
  );
  const isOutOfSight = ({ id, predicate }: Attested<Result>): boolean =>
    !isBuiltIn(predicate.case_id_or_command.id) ||
    (!cited.has(id) && lastConfigured.get(nameOf(predicate)) === predicate);

  const failed = trials.filter(
    (trial) => reviewed(trial.predicate, input).result === 'fail' && isOutOfSight(trial),
  );
  if (failed.length === 0) return [];
  return [
    `${listSome([...new Set(failed.map(({ predicate }) => nameOf(predicate)))])} failed on these very bytes, and there is no proof.yaml and no case file under cases/ in ${input.noCasesIn}. ` +
      'Run this from the project\'s folder, or name its config with --config. If you removed them on purpose, write "cases: []" in proof.yaml.',
  ];
}
