import { type Assessment, type Attested, claimKeyOf, isBuiltIn } from '../../core/assessment.js';
import type { Result } from '../../core/generated/types.js';
import { listSome } from '../../core/text.js';
import { type GateInput, isInCell } from '../input.js';
import { assess as assessV1 } from '../v1/assess.js';
import { reviewed } from '../v1/trials.js';
import { failuresOfEarlierVersions, pastFailureOf } from './history.js';
import { isTransient, STEPS } from './steps.js';

/** Version 2 of the gate's rules: version 1, with the steps of steps.ts and what is added here. */
export function assess(whole: GateInput): Assessment {
  const superseded = new Set(whole.results.filter((result) => isSuperseded(result, whole)));
  const input = { ...whole, results: whole.results.filter((result) => !superseded.has(result)) };
  const assessment = assessV1(input, STEPS);
  const unmet = [...failuresOfUnseenCases(input), ...nodesNotRun(input, assessment)];
  return {
    ...assessment,
    ok: assessment.ok && unmet.length === 0,
    unmet: [...assessment.unmet, ...unmet],
    history: [
      ...[...superseded].map((result) => pastFailureOf(result, 'superseded')),
      ...assessment.history,
      ...failuresOfEarlierVersions(input),
    ],
  };
}

/** A registry's refusal is over once the same claim got past it. Another platform may need other packages. */
function isSuperseded({ predicate: failure }: Attested<Result>, input: GateInput): boolean {
  if (failure.arm || failure.release_or_commit.digest !== input.release.digest || !isTransient(failure))
    return false;
  const keyOf = (result: Result): string => {
    const { os, arch } = result.environment_and_permissions;
    return [result.release_or_commit.digest, claimKeyOf(result), os, arch, result.arm].join();
  };
  return input.results.some((attested) => {
    const { trusted, predicate: other } = attested;
    return (
      trusted &&
      other.result !== 'fail' &&
      other.reason !== 'harness' &&
      other.run !== failure.run &&
      keyOf(other) === keyOf(failure) &&
      STEPS.isLater(other, failure, input) &&
      STEPS.objectionToPass(attested, input) === undefined
    );
  });
}

/** A gate that is run in the wrong folder finds no cases, and must not take that for their removal. */
function failuresOfUnseenCases(input: GateInput): string[] {
  if (input.noCasesIn === undefined) return [];
  const failed = input.results
    .filter(
      ({ trusted, predicate }) => trusted && predicate.release_or_commit.digest === input.release.digest,
    )
    .map(({ predicate }) => predicate)
    .filter((result) => !result.arm && reviewed(result, input).result === 'fail')
    .map(({ case_id_or_command }) => case_id_or_command.id)
    .filter((id) => !isBuiltIn(id));
  if (failed.length === 0) return [];
  return [
    `${listSome([...new Set(failed)])} failed on these very bytes, and there is no proof.yaml and no case file under cases/ in ${input.noCasesIn}. ` +
      'Run this from the project\'s folder, or name its config with --config. If you removed every case on purpose, write "cases: []" in proof.yaml.',
  ];
}

/** Where no claim is split by Node, as when the hosts are pnpm and node@22, some host has to have run on each. */
function nodesNotRun(input: GateInput, { claims }: Assessment): string[] {
  if (!input.claims.some(({ any_node }) => any_node)) return [];
  const onHosts = claims.filter(({ layer }) => layer === 'host');
  const cited = new Set(onHosts.flatMap(({ records }) => records));
  const ran = input.results
    .filter(
      (result) =>
        cited.has(result.id) && result.trusted && STEPS.objectionToPass(result, input) === undefined,
    )
    .map(({ predicate }) => predicate)
    .filter(
      ({ reason, host_and_version: { runtime } }) =>
        reason !== 'harness' && (runtime?.name ?? 'node') === 'node',
    )
    .map((result) => ({ os: result.environment_and_permissions.os, node: result.host_and_version.node }));
  return (input.policy.require.node ?? [])
    .filter(
      (node) =>
        !onHosts.some((claim) => claim.node === node) && !ran.some((place) => isInCell(place, { node })),
    )
    .map((node) => `Node ${node} is required, and no host has run on it. Add node@${node} to the hosts.`);
}
