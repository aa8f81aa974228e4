import type { ExportSummary } from '../answers/export.js';
import type { Assessment, ClaimStatus } from '../core/assessment.js';
import type { Result } from '../core/generated/types.js';
import type { SoundExport } from './check.js';
import type { Comparison } from './held-subject.js';

/** What an auditor needs besides the statuses, to know how far they reach. */
export function summaryOf(
  sound: SoundExport,
  assessment: Assessment,
  comparison?: Comparison,
): ExportSummary {
  const { basis } = sound;
  const { claims, layers, unmet, waivers, history } = assessment;
  const resultsOf = citedResults(sound);
  return {
    evaluated_at: basis.evaluated_at,
    signer: basis.key.id,
    policy: basis.policy,
    layers,
    unmet,
    waivers,
    history,
    with: basis.with,
    environments: [...new Set(claims.flatMap(resultsOf).map(describeEnvironment))].sort(),
    subject_matches: comparison ? !comparison.mismatch : null,
    not_compared: comparison?.notCompared ?? [],
  };
}

/** Each claim's own boundary, and then what its runs knew that they left out. */
export function withRecordedBoundaries(sound: SoundExport, { claims }: Assessment): ClaimStatus[] {
  const resultsOf = citedResults(sound);
  return claims.map((claim) => {
    const recorded = resultsOf(claim).flatMap(({ untested_boundary }) => untested_boundary);
    return { ...claim, untested: [...new Set([...claim.untested, ...recorded])] };
  });
}

export function citedResults({ records }: SoundExport): (claim: ClaimStatus) => Result[] {
  const byId = new Map(records.results.map(({ id, predicate }) => [id, predicate]));
  return (claim) => claim.records.flatMap((id) => byId.get(id) ?? []);
}

function describeEnvironment({
  environment_and_permissions: { os, arch, isolation },
  host_and_version: host,
  model_if_relevant: model,
}: Result): string {
  const program = host.version === null || host.name === 'tree' ? host.name : `${host.name} ${host.version}`;
  return `${program}${model ? ` with the model ${model.name}` : ''}: ${os} ${arch}, Node ${host.node}, isolation ${isolation}`;
}
