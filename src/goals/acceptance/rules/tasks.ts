import { ProofError } from '../../../core/errors.js';
import type { TaskStatus } from '../../../core/generated/types.js';
import { listSome } from '../../../core/text.js';
import { criteriaOfTask, isRequired, taskOf } from '../lookup.js';
import { type DigestOf, openCriteria } from '../status.js';
import type { Goal, Task } from '../state.js';
import { changesTo, type Decision } from './decision.js';

export function nextTask(goal: Goal): Task | undefined {
  return [...goal.tasks.values()].find(
    (task) => task.status === 'pending' && waitsFor(goal, task).length === 0,
  );
}

export function decideClaimNext(goal: Goal): Decision[] {
  const task = nextTask(goal);
  return task ? changesTo(goal, { kind: 'task-claimed', task: task.id }) : [];
}

/**
 * A claim by id takes a task over from a worker that stopped. `claimsSeen` is how often it had been claimed
 * when the caller asked. A newer claim comes from a worker that has not stopped, so it is not taken over.
 */
export function decideClaim(goal: Goal, id: string, claimsSeen: number, digestOf: DigestOf): Decision[] {
  const task = taskOf(goal, id);
  const another = 'Call claim_task with no task_id for the next one that is ready.';
  if (task.workers.length > claimsSeen) {
    throw new ProofError('task-taken', `another worker has just claimed task "${id}"`, another);
  }
  if (task.status === 'completed' && openCriteria(criteriaOfTask(goal, id), digestOf).length === 0) {
    throw new ProofError('task-completed', `task "${id}" is completed`, another);
  }
  const waiting = waitsFor(goal, task);
  if (waiting.length > 0) {
    throw new ProofError('task-not-ready', `task "${id}" waits for ${listSome(waiting)}`, another);
  }
  return changesTo(goal, { kind: 'task-claimed', task: id });
}

/** Whoever reports work on a task that nobody claimed has worked on it, and so cannot review it. */
export function decideProgress(goal: Goal, id: string, status: TaskStatus): Decision[] {
  const claims =
    taskOf(goal, id).workers.length === 0 && (status === 'in_progress' || status === 'completed');
  return [
    ...(claims ? changesTo(goal, { kind: 'task-claimed', task: id }) : []),
    ...changesTo(goal, { kind: 'task-updated', task: id, status }),
  ];
}

function waitsFor(goal: Goal, { spec }: Task): string[] {
  return (spec?.depends_on ?? []).filter(
    (id) => goal.tasks.get(id)?.status !== 'completed' || isRejected(goal, id),
  );
}

/** A worker that calls a task completed does not overrule its reviewer. */
function isRejected(goal: Goal, task: string): boolean {
  return criteriaOfTask(goal, task)
    .filter(isRequired)
    .some(({ assertion }) => assertion?.reviewed && assertion.status !== 'passed');
}
