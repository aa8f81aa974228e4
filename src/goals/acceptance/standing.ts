import type { CriterionStatus, Digest } from '../../core/generated/types.js';
import { listSome } from '../../core/text.js';
import { isRequired } from './lookup.js';
import type { Criterion, Goal, Said } from './state.js';

/** The digest of what a criterion rests on, as the working tree is now. */
export type BasisOf = (criterion: Criterion) => Digest;

/** Where a criterion stands: its status, with a pass told apart by what it still lacks. */
export type Standing = Exclude<CriterionStatus, 'passed'> | 'self-claimed' | 'stale' | 'confirmed';

export interface Completion {
  allowed: boolean;
  reason: string;
}

const LACKS: Readonly<Record<Exclude<Standing, 'confirmed'>, string>> = {
  failed: 'failed',
  blocked: 'blocked',
  pending: 'not validated yet',
  in_progress: 'in progress',
  not_run: 'not run',
  'self-claimed': 'self-claimed, and waiting for a reviewer to confirm',
  stale: 'stale, since files changed after the pass',
};

export function lastSaid({ word, recheck }: Criterion): Said | undefined {
  return recheck ?? word;
}

export function standingOf(criterion: Criterion, basisOf: BasisOf): Standing {
  const said = lastSaid(criterion);
  if (said?.status !== 'passed') return said?.status ?? 'pending';
  if (!criterion.word?.reviewed) return 'self-claimed';
  return said.basis === basisOf(criterion) ? 'confirmed' : 'stale';
}

/** The required criteria among these that are not confirmed on the tree as it is. */
export function blocking(criteria: Iterable<Criterion>, basisOf: BasisOf): Criterion[] {
  return [...criteria].filter((one) => isRequired(one) && standingOf(one, basisOf) !== 'confirmed');
}

/** For questions about a goal's past, in which it does not matter what has changed since. */
export const asLastSeen: BasisOf = (criterion) => lastSaid(criterion)?.basis ?? '';

export function completionOf(goal: Goal | undefined, basisOf: BasisOf): Completion {
  if (!goal)
    return {
      allowed: false,
      reason: 'There is no active goal. An agent starts one through `proofledger mcp`.',
    };
  if (goal.criteria.size === 0) return { allowed: false, reason: 'The goal has no criteria.' };
  const obstacles = [...criteriaObstacles(goal, basisOf), ...taskObstacles(goal)];
  if (obstacles.length > 0) return { allowed: false, reason: obstacles.join(' ') };
  return { allowed: true, reason: 'Every required criterion passed, and was confirmed by a second key.' };
}

export function criteriaObstacles(goal: Goal, basisOf: BasisOf): string[] {
  const criteria = [...goal.criteria.values()];
  // Otherwise a worker could finish alone, by requiring nothing.
  if (!criteria.some((one) => isRequired(one) || standingOf(one, basisOf) === 'confirmed')) {
    return ['No criterion is required, and none is confirmed.'];
  }
  const open = blocking(criteria, basisOf);
  return Object.entries(LACKS).flatMap(([standing, words]) => {
    const ids = open.filter((one) => standingOf(one, basisOf) === standing).map(({ spec }) => spec.id);
    return ids.length > 0 ? [sentence('Criterion', 'Criteria', ids, words)] : [];
  });
}

function taskObstacles({ tasks }: Goal): string[] {
  const ids = [...tasks.values()].filter(({ status }) => status === 'failed').map(({ id }) => id);
  return ids.length > 0 ? [sentence('Task', 'Tasks', ids, 'failed')] : [];
}

function sentence(one: string, many: string, ids: readonly string[], words: string): string {
  return `${ids.length === 1 ? one : many} ${listSome(ids, 20)}: ${words}.`;
}
