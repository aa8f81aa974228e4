import { type Assessment, type Attested, claimKeyOf } from '../../core/assessment.js';
import type { Result } from '../../core/generated/types.js';
import { type GateInput, isInCell } from '../input.js';
import { assess as assessV1 } from '../v1/assess.js';
import { failuresOfEarlierVersions, pastFailureOf } from './history.js';
import { isTransient, STEPS } from './steps.js';
import { failuresOutOfSight } from './wrong-folder.js';

/** Version 2 of the gate's rules: version 1, with the steps of steps.ts and what is added here. */
export function assess(whole: GateInput): Assessment {
  const superseded = new Set(whole.results.filter((result) => isSuperseded(result, whole)));
  const input = { ...whole, results: whole.results.filter((result) => !superseded.has(result)) };
  const assessment = assessV1(input, STEPS);
  const unmet = [...failuresOutOfSight(input, assessment.claims), ...nodesNotRun(input, assessment)];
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
