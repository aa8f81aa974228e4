import type { ExportSummary } from '../answers/export.js';
import type { Assessment, ClaimStatus } from '../../core/assessment.js';
import type { Claim, Result } from '../../core/generated/types.js';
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
    omitted: basis.omitted ?? { hosts: [], cases: [] },
    unclaimed: unclaimedIn(sound),
    with: basis.with,
    environments: [...new Set(claims.flatMap(resultsOf).map(describeEnvironment))].sort(),
    subject_matches: comparison ? !comparison.mismatch : null,
    not_compared: comparison?.notCompared ?? [],
  };
}

/** Whoever signs a statement chooses its claims, so the plans are the only witness of what else there was. */
function unclaimedIn({ basis, works }: SoundExport): ExportSummary['unclaimed'] {
  const keyOf = ({ id, host }: Claim): string => `${id}\n${host}`;
  const planned = new Map(works.flatMap(({ claims }) => claims).map((claim) => [keyOf(claim), claim]));
  for (const claim of basis.claims) planned.delete(keyOf(claim));
  return [...planned.values()].map(({ id, host }) => ({ id, host }));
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
