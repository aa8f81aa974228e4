import {
  type Assessment,
  claimKey,
  claimKeyOf,
  type ClaimStatus,
  LACKS_MODEL,
  type LayerStatus,
  RELEASE_LAYERS,
  worstOf,
} from '../../core/assessment.js';
import { groupBy } from '../../core/group.js';
import type { Claim, Layer, Requirements } from '../../core/generated/types.js';
import { statusOf } from './claim-status.js';
import type { Cell, GateInput } from '../input.js';
import { pastFailures } from './history.js';
import { STEPS, type Steps } from './steps.js';

/** Version 1 of the gate's rules. test/fixtures/rules/v1.jsonl holds what it has to keep deciding. */
export function assess(input: GateInput, steps: Steps = STEPS): Assessment {
  const claims = claimStatuses(input, steps);
  const layers = RELEASE_LAYERS.map((layer) => layerStatus(layer, claims, input.policy.require));
  const unmet = unmetRequirements(claims, layers, input);
  const used = new Set(claims.flatMap(({ waivers }) => waivers));
  return {
    ok: unmet.length === 0 && !claims.some(({ blocks }) => blocks),
    claims,
    layers,
    unmet,
    waivers: input.policy.waive.map((waiver) => ({ ...waiver, used: used.has(waiver) })),
    history: pastFailures(input, claims),
  };
}

function claimStatuses(input: GateInput, steps: Steps): ClaimStatus[] {
  const { claims, results, policy } = input;
  const byIdAndHost = groupBy(
    results,
    ({ predicate }) => `${predicate.case_id_or_command.id}\n${predicate.host_and_version.name}`,
  );
  const systems = policy.require.os?.length ? policy.require.os : steps.systemsRunOn(input);
  const keys = new Set(claims.map(claimKey));

  function statusesOf(claim: Claim, isPaired: boolean): ClaimStatus[] {
    // Where a host is listed in several versions, a result on one of them says nothing about the others.
    const mayBeOwn = (key: string): boolean => key === claimKey(claim) || !keys.has(key);
    const sameIdAndHost = byIdAndHost.get(`${claim.id}\n${claim.host}`) ?? [];
    const related = sameIdAndHost.filter(({ predicate }) => mayBeOwn(claimKeyOf(predicate)));
    const context = { related, isPaired, skipReason: skipReasonOf(claim, systems, input), steps };
    return cellsOf(claim, policy.require, steps.nodesFor(claim, input)).map((cell) =>
      statusOf(claim, cell, context, input),
    );
  }

  // A family needs a positive and a negative case.
  const isHalfOfPair = (claim: Claim): boolean =>
    skipReasonOf(claim, systems, input) === undefined ||
    steps.completesPair({ claim, statuses: statusesOf(claim, true) }, input);
  const kinds = new Set(claims.filter(isHalfOfPair).map(({ family, kind }) => `${family}\n${kind}`));
  const isPaired = ({ family }: Claim): boolean =>
    family === undefined || ['positive', 'negative'].every((kind) => kinds.has(`${family}\n${kind}`));
  return claims.flatMap((claim) => statusesOf(claim, isPaired(claim)));
}

/** Why a claim needs no evidence, if so. `systems` are those that the policy requires, or else those that the release was run on. */
function skipReasonOf(
  claim: Claim,
  systems: readonly string[],
  { policy, advisory }: GateInput,
): string | undefined {
  const { layers = [], dimensions = [] } = policy.require;
  if (claim.os && systems.length > 0 && !claim.os.some((os) => systems.includes(os))) {
    return `missing: it runs only on ${claim.os.join(' and ')}, which the policy does not require`;
  }
  const isRequired =
    layers.some((layer) => layer === claim.layer) || dimensions.some((name) => name === claim.dimension);
  if (claim.lacks_model && (advisory || !isRequired)) return `missing: ${LACKS_MODEL}`;
  return undefined;
}

function cellsOf(claim: Claim, { os = [] }: Requirements, node: readonly number[]): Cell[] {
  const systems = os.filter((name) => claim.os?.includes(name) ?? true);
  const orAny = <Side>(sides: readonly Side[]): (Side | undefined)[] =>
    sides.length > 0 ? [...new Set(sides)] : [undefined];
  return orAny(systems).flatMap((system) => orAny(node).map((major) => ({ os: system, node: major })));
}

function layerStatus(
  layer: Layer,
  claims: readonly ClaimStatus[],
  { layers = [] }: Requirements,
): LayerStatus {
  const own = claims.filter((claim) => claim.layer === layer);
  return { layer, status: worstOf(own), required: layers.some((name) => name === layer), claims: own.length };
}

function unmetRequirements(
  claims: readonly ClaimStatus[],
  layers: readonly LayerStatus[],
  { policy, advisory }: GateInput,
): string[] {
  // A skipped claim does not count as a case of its layer or dimension, except at an advisory gate.
  const covering = claims.filter(({ status, blocks }) => status !== 'unverified' || blocks || advisory);
  const bareLayers = layers.filter(
    ({ layer, required }) => required && !covering.some((claim) => claim.layer === layer),
  );
  const bareDimensions = (policy.require.dimensions ?? []).filter(
    (name) => !covering.some(({ dimension }) => dimension === name),
  );
  const isNoneVerified = !claims.some(({ status, blocks }) => blocks || status === 'verified');
  return [
    ...bareLayers.map(({ layer }) =>
      `The ${layer} layer is required and has no cases. ${HOW_TO_COVER[layer] ?? ''}`.trim(),
    ),
    ...bareDimensions.map((name) => `The dimension ${name} is required and has no cases.`),
    ...(isNoneVerified ? ['No claim is verified.'] : []),
  ];
}

const HOW_TO_COVER: Partial<Record<Layer, string>> = {
  host: 'Define a host under `hosts`, or take the layer out of `require.layers`.',
  behavior: 'Add a positive and a negative case under cases/.',
};
