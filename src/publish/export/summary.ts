import type { ExportSummary } from '../answers/export.js';
import type { ClaimStatus } from '../../core/assessment.js';
import type { Claim, Result } from '../../core/generated/types.js';
import type { GateRules } from '../../gate/rules.js';
import { toolVersions } from '../report/tools.js';
import { resultsThatCount, whatChanged } from '../report/changes.js';
import type { Assessed, SoundExport } from './check.js';
import type { Comparison } from './held-subject.js';
import { defines } from './recorded-work.js';
import { runtimeOf } from '../report/claims.js';
import { testName } from './statement.js';

/** What an auditor needs besides the statuses, to know how far they reach. */
export function summaryOf(
  sound: SoundExport,
  assessed: Assessed,
  knownRules: readonly GateRules[],
  comparison?: Comparison,
): ExportSummary {
  const { basis, rules, works, records } = sound;
  const { claims, layers, unmet, waivers, history } = assessed.assessment;
  const resultsOf = citedResults(sound);
  return {
    evaluated_at: basis.evaluated_at,
    rules: rules.version,
    current_rules: differencesUnder(knownRules.at(-1) ?? rules, assessed),
    signer: basis.key.id,
    policy: basis.policy,
    layers,
    unmet,
    waivers,
    history,
    omitted: basis.omitted ?? { hosts: [], cases: [] },
    unclaimed: unclaimedIn(sound),
    unreplayable: basis.claims
      .filter((claim) => !works.some((work) => defines(work, claim)))
      .map(({ id, host }) => ({ id, host })),
    with: basis.with,
    comparison:
      basis.previous &&
      whatChanged(basis.previous, resultsThatCount(sound.assessment, sound.records.results)),
    tools: toolVersions(claims, records.results, works),
    environments: [...new Set(claims.flatMap(resultsOf).map(describeEnvironment))].sort(),
    read_backs: sound.records.readBacks,
    subject_matches: comparison ? !comparison.mismatch : null,
    not_compared: comparison?.notCompared ?? [],
  };
}

function differencesUnder(rules: GateRules, { input, assessment }: Assessed): ExportSummary['current_rules'] {
  const { ok, claims, unmet } = rules.assess(input);
  const before = new Map(assessment.claims.map((claim) => [testName(claim), claim]));
  const differences = claims.flatMap((claim) => {
    const was = before.get(testName(claim));
    const isSame = was?.status === claim.status && was.blocks === claim.blocks;
    return isSame ? [] : `${testName(claim)} would be ${claim.status} (${claim.reason})`;
  });
  differences.push(...unmet.filter((sentence) => !assessment.unmet.includes(sentence)));
  const agrees = differences.length === 0 && ok === assessment.ok;
  return agrees ? null : { version: rules.version, ok, differences };
}

/** The signer chooses a statement's claims, so only the stored plans show what it left out. */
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

function describeEnvironment(result: Result): string {
  const { host_and_version: host, model_if_relevant: model } = result;
  const { os, arch, isolation } = result.environment_and_permissions;
  const program = host.version === null || host.name === 'tree' ? host.name : `${host.name} ${host.version}`;
  return `${program}${model ? ` with the model ${model.name}` : ''}: ${os} ${arch}, ${runtimeOf(result)}, isolation ${isolation}`;
}
