import { claimKey, isBuiltIn, LACKS_MODEL } from '../../core/assessment.js';
import type { Claim, Result } from '../../core/generated/types.js';
import { releaseLabel } from '../../core/subject.js';
import { type Cell, describeCell, type GateInput, isInCell } from '../input.js';

const BUILT_IN_CHANGED =
  "the case's settings or validators changed, or what it finds in the git tags, the config or the case files";

/** Why a claim has nothing current. `earlier` are the results of its case and host in this cell, oldest first. */
export function whyUnverified(
  claim: Claim,
  cell: Cell,
  earlier: readonly Result[],
  input: GateInput,
): string {
  if (wasInterrupted(claim, cell, input)) return 'interrupted: a run took it on, and ended before its result';
  if (claim.lacks_model) return `missing: ${LACKS_MODEL}`;
  const { digest, name } = input.release;
  const nearest =
    earlier.findLast(({ release_or_commit }) => release_or_commit.digest === digest) ??
    earlier.findLast(({ release_or_commit }) => release_or_commit.name === name);
  const changes = nearest ? whatChanged(claim, nearest, input) : [];
  return changes.length > 0
    ? `stale: ${changes.join('; ')}`
    : `missing: it has not been run${describeCell(cell)}`;
}

export function wasInterrupted(claim: Claim, cell: Cell, { unfinished }: GateInput): boolean {
  return unfinished.some((run) => isInCell(run, cell) && run.claims.has(claimKey(claim)));
}

function whatChanged(claim: Claim, result: Result, { release, changes }: GateInput): string[] {
  const was = result.release_or_commit;
  const files = changes?.get(was.digest);
  const subject =
    was.version === release.version ? 'the subject changed' : `the subject changed from ${releaseLabel(was)}`;
  return [
    ...(was.digest === release.digest ? [] : [files ? `${subject} (${files})` : subject]),
    ...(result.case_id_or_command.digest === claim.case
      ? []
      : [isBuiltIn(claim.id) ? BUILT_IN_CHANGED : 'the case changed']),
    ...(result.host_and_version.setup === claim.setup
      ? []
      : ["the setup changed (the host's definition, `with` or the model)"]),
  ];
}
