import type { CriterionStatus, Digest } from '../../core/generated/types.js';
import { listSome } from '../../core/text.js';
import { isRequired } from './lookup.js';
import type { Criterion, Goal, SignedAssertion } from './state.js';

/** Gives the digest of a criterion's inputs: its artifacts, or else the tree. An assertion stores it as `basis`. */
export type DigestOf = (criterion: Criterion) => Digest;

/** A criterion's status, with `passed` split into three. */
export type DetailedStatus = Exclude<CriterionStatus, 'passed'> | 'self-claimed' | 'stale' | 'confirmed';

export interface Completion {
  allowed: boolean;
  reason: string;
}

const WHY_OPEN: Readonly<Record<Exclude<DetailedStatus, 'confirmed'>, string>> = {
  failed: 'failed',
  blocked: 'blocked',
  pending: 'not validated yet',
  in_progress: 'in progress',
  not_run: 'not run',
  'self-claimed': 'self-claimed, and waiting for a reviewer to confirm',
  stale: 'stale, since files changed after the pass',
};

export function latestAssertion({ assertion, recheck }: Criterion): SignedAssertion | undefined {
  return recheck ?? assertion;
}

export function statusOf(criterion: Criterion, digestOf: DigestOf): DetailedStatus {
  const latest = latestAssertion(criterion);
  if (latest?.status !== 'passed') return latest?.status ?? 'pending';
  if (!criterion.assertion?.reviewed) return 'self-claimed';
  return latest.basis === digestOf(criterion) ? 'confirmed' : 'stale';
}

/** The required criteria among these that are not confirmed on the tree as it is. */
export function openCriteria(criteria: Iterable<Criterion>, digestOf: DigestOf): Criterion[] {
  return [...criteria].filter((one) => isRequired(one) && statusOf(one, digestOf) !== 'confirmed');
}

/** Takes the inputs to be as they were recorded, so that nothing is stale. For goals that are not active. */
export const recordedInputs: DigestOf = (criterion) => latestAssertion(criterion)?.basis ?? '';

export function completionOf(goal: Goal | undefined, digestOf: DigestOf): Completion {
  if (!goal)
    return {
      allowed: false,
      reason: 'There is no active goal. An agent starts one through `proofledger mcp`.',
    };
  if (goal.criteria.size === 0) return { allowed: false, reason: 'The goal has no criteria.' };
  const obstacles = [...criteriaObstacles(goal, digestOf), ...taskObstacles(goal)];
  if (obstacles.length > 0) return { allowed: false, reason: obstacles.join(' ') };
  return { allowed: true, reason: 'Every required criterion passed, and was confirmed by a second key.' };
}

export function isUnfinished(goal: Goal): boolean {
  return goal.criteria.size > 0 && !completionOf(goal, recordedInputs).allowed;
}

export function criteriaObstacles(goal: Goal, digestOf: DigestOf): string[] {
  const criteria = [...goal.criteria.values()];
  // Otherwise a worker could finish alone, by requiring nothing.
  if (!criteria.some((one) => isRequired(one) || statusOf(one, digestOf) === 'confirmed')) {
    return ['No criterion is required, and none is confirmed.'];
  }
  const open = openCriteria(criteria, digestOf);
  return Object.entries(WHY_OPEN).flatMap(([status, words]) => {
    const ids = open.filter((one) => statusOf(one, digestOf) === status).map(({ spec }) => spec.id);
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
