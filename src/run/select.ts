import { pathMatcher } from '../checks/path-matcher.js';
import { LACKS_MODEL, RELEASE_LAYERS } from '../core/assessment.js';
import { ProofError } from '../core/errors.js';
import type { Claim, Recording } from '../core/generated/types.js';
import { listOf, requireCount, requireOneOf } from '../core/option-checks.js';
import type { Selection } from '../core/options.js';
import type { Skipped } from '../core/run-events.js';
import { listSome } from '../core/text.js';
import type { Arm } from './workspace/host.js';

/** One result that a run sets out to record. */
export interface Trial {
  claim: Claim;
  /** From 1, on each arm. */
  number: number;
  arm: Arm;
  /** In a replay, the turns that stand in for the model. */
  recording?: Recording;
}

export function selectTrials(
  claims: readonly Claim[],
  selection: Selection = {},
): { trials: Trial[]; skipped: Skipped[] } {
  const isWanted = filterOf(claims, selection);
  const [shard, shards] = parseShard(selection.shard ?? '1/1');
  // A claim's shard does not depend on the other flags, so shards that differ in them still add up.
  const chosen = claims.filter((claim, index) => index % shards === shard - 1 && isWanted(claim));
  return {
    trials: chosen.filter((claim) => !obstacleTo(claim)).flatMap((claim) => trialsOf(claim, selection)),
    skipped: chosen.flatMap((claim) => {
      const reason = obstacleTo(claim);
      return reason ? [{ id: claim.id, host: claim.host, reason }] : [];
    }),
  };
}

/** For refusing a selection before anything is packed. */
export function checkSelection({ layer, shard, repeat }: Selection): void {
  for (const name of listOf(layer) ?? []) requireOneOf('layer', name, RELEASE_LAYERS);
  if (shard !== undefined) parseShard(shard);
  requireCount('repeat', repeat);
}

function parseShard(text: string): [shard: number, shards: number] {
  const [shard = 0, shards = 0] = /^(\d{1,6})\/(\d{1,6})$/.exec(text)?.slice(1).map(Number) ?? [];
  if (shard >= 1 && shard <= shards) return [shard, shards];
  throw new ProofError('usage', `--shard ${text} is not I/N with I from 1 to N`, 'For example: --shard 2/4.');
}

/** A filter that matches nothing is refused, since a run of no cases would look like a pass. */
export function filterOf(claims: readonly Claim[], selection: Selection): (claim: Claim) => boolean {
  const [layer, only] = [listOf(selection.layer), listOf(selection.only)];
  const inLayers = (claim: Claim): boolean => layer?.includes(claim.layer) ?? true;
  const candidates = claims.filter(inLayers);
  if (candidates.length === 0 && layer) {
    const next = 'See the cases with `proofledger run --dry-run`.';
    throw new ProofError('nothing-selected', `there is no case in the ${layer.join(' or ')} layer`, next);
  }
  const matchers = only?.map((glob) => {
    const matches = pathMatcher([glob, `${glob}/**`]);
    if (candidates.some(({ id }) => matches(id))) return matches;
    const ids = [...new Set(candidates.map(({ id }) => id))];
    throw new ProofError(
      'nothing-selected',
      `--only ${glob} matches no case`,
      `The cases are ${listSome(ids, 30)}.`,
    );
  });
  return (claim) => inLayers(claim) && (matchers?.some((matches) => matches(claim.id)) ?? true);
}

function obstacleTo({ os, lacks_model }: Claim): string | undefined {
  if (os && !os.some((name) => name === process.platform)) return `it runs only on ${os.join(' and ')}`;
  return lacks_model ? LACKS_MODEL : undefined;
}

function trialsOf(claim: Claim, { repeat = 1, baseline }: Selection): Trial[] {
  const arms: Arm[] = baseline && claim.layer === 'behavior' ? ['subject', 'absent'] : ['subject'];
  const length = Math.max(claim.trials, repeat);
  return arms.flatMap((arm) => Array.from({ length }, (_, index) => ({ claim, number: index + 1, arm })));
}
