import { ProofError } from '../../core/errors.js';
import { nearestName } from '../../core/nearest.js';
import { cutMiddle, listSome } from '../../core/text.js';
import type { Criterion, Goal, Goals, Task } from './state.js';

export function activeGoal({ active }: Goals): Goal {
  if (active) return active;
  const next = 'Call quick_start_goal to lock criteria, or switch_goal to return to an earlier goal.';
  throw new ProofError('no-active-goal', 'there is no active goal', next);
}

export function lockedGoal(goals: Goals): Goal {
  const goal = activeGoal(goals);
  if (goal.criteria.size > 0) return goal;
  throw new ProofError('not-locked', 'the goal has no criteria yet', 'Call set_acceptance_criteria first.');
}

export function goalOf({ all }: Goals, id: string): Goal {
  return all.get(id) ?? refuseUnknown('goal', id, [...all.keys()]);
}

export function criterionOf({ criteria }: Goal, id: string): Criterion {
  return criteria.get(id) ?? refuseUnknown('criterion', id, [...criteria.keys()]);
}

export function taskOf({ tasks }: Goal, id: string): Task {
  return tasks.get(id) ?? refuseUnknown('task', id, [...tasks.keys()]);
}

export function criteriaOfTask(goal: Goal, taskId: string): Criterion[] {
  return [...goal.criteria.values()].filter(({ spec }) => spec.task_ids?.includes(taskId));
}

export function isRequired({ spec }: Criterion): boolean {
  return spec.required ?? true;
}

export function refuseUnknown(noun: string, id: string, known: readonly string[], where = ''): never {
  const next =
    known.length === 0
      ? `No ${noun} has been set yet.`
      : `Did you mean "${nearestName(id, known)}"? The ids are ${listSome(known, 20)}.`;
  throw new ProofError(`${noun}-not-found`, `there is no ${noun} "${cutMiddle(id, 200)}"${where}`, next);
}
