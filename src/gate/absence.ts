import { claimKey } from '../core/assessment.js';
import type { Claim, Result } from '../core/generated/types.js';
import { releaseLabel } from '../core/subject.js';
import { type Cell, describeCell, type GateInput } from './evidence.js';

/** Why a claim has nothing current. `earlier` are the results of its case and host in this cell, oldest first. */
export function whyUnverified(
  claim: Claim,
  cell: Cell,
  earlier: readonly Result[],
  input: GateInput,
): string {
  if (input.interruptedClaims.has(claimKey(claim)))
    return 'interrupted: a run took it on, and ended before its result';
  if (claim.lacks_model) return 'missing: there is no model, or no key, to run this prompt on';
  const { digest, name } = input.release;
  const nearest =
    earlier.findLast(({ release_or_commit }) => release_or_commit.digest === digest) ??
    earlier.findLast(({ release_or_commit }) => release_or_commit.name === name);
  const changes = nearest ? whatChanged(claim, nearest, input) : [];
  return changes.length > 0
    ? `stale: ${changes.join('; ')}`
    : `missing: it has not been run${describeCell(cell)}`;
}

function whatChanged(claim: Claim, result: Result, { release, changes }: GateInput): string[] {
  const was = result.release_or_commit;
  const files = changes?.get(was.digest);
  const subject =
    was.version === release.version ? 'the subject changed' : `the subject changed from ${releaseLabel(was)}`;
  const isBuiltIn = claim.id.startsWith(`${claim.layer}/`);
  return [
    ...(was.digest === release.digest ? [] : [files ? `${subject} (${files})` : subject]),
    ...(result.case_id_or_command.digest === claim.case
      ? []
      : [isBuiltIn ? "the case's settings or validators changed" : 'the case changed']),
    ...(result.host_and_version.setup === claim.setup
      ? []
      : ["the setup changed (the host's definition, `with` or the model)"]),
  ];
}
