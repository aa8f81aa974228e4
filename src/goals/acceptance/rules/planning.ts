import { ProofError } from '../../../core/errors.js';
import type { CriterionSpec, GoalChange, StatedRole, TaskSpec } from '../../../core/generated/types.js';
import { activeGoal, goalOf, lockedGoal } from '../lookup.js';
import { isUnfinished } from '../status.js';
import type { Goal, Goals } from '../state.js';
import { changesTo, type Decision } from './decision.js';
import { checkCriteria, checkPlan } from './specs.js';

export interface Lock {
  criteria: CriterionSpec[];
  title?: string;
  role?: StatedRole;
  tasks?: TaskSpec[];
}

export function decideStart(id: string, title = '', description?: string): Decision[] {
  return changesTo({ id }, { kind: 'started', title, description });
}

export function decideSwitch(goals: Goals, id: string): Decision[] {
  return changesTo(goalOf(goals, id), { kind: 'switched' });
}

export function decideReset(goals: Goals): Decision[] {
  return changesTo(activeGoal(goals), { kind: 'abandoned', by: 'reset' });
}

/** Locks the active goal if it is still empty and no other title is asked for, and otherwise a new one. */
export function decideLock({ active }: Goals, lock: Lock, newId: string): Decision[] {
  const { criteria, title, role = 'agent', tasks = [] } = lock;
  checkCriteria(criteria);
  if (tasks.length > 0) checkPlan(tasks, criteria);
  const changes: GoalChange[] = [{ kind: 'locked', role }, ...added(criteria), ...planned(tasks)];

  if (active?.criteria.size === 0 && (title ?? active.title) === active.title) {
    return changesTo(active, ...changes);
  }
  return [
    ...(active && isUnfinished(active) ? changesTo(active, { kind: 'abandoned', by: 're-lock' }) : []),
    ...decideStart(newId, title),
    ...changesTo({ id: newId }, ...changes),
  ];
}

export function decideAmend(goals: Goals, criteria: CriterionSpec[], reason: string): Decision[] {
  const goal = lockedGoal(goals);
  const taken = criteria.find(({ id }) => goal.criteria.has(id));
  if (taken) {
    const next = 'An amendment only adds. Give the new criterion an id of its own.';
    throw new ProofError('duplicate-amend-id', `criterion "${taken.id}" is locked already`, next);
  }
  checkCriteria([...specsOf(goal), ...criteria]);
  const plan = planOf(goal);
  if (plan.length > 0) checkPlan(plan, criteria);
  return changesTo(goal, ...added(criteria, reason));
}

export function decidePlan(goals: Goals, tasks: TaskSpec[]): Decision[] {
  const goal = lockedGoal(goals);
  if (planOf(goal).length > 0) {
    const next = 'Read it with get_task_plan. For more work, amend the criteria or start another goal.';
    throw new ProofError('task-plan-already-set', 'the goal has its task plan already', next);
  }
  checkPlan(tasks, specsOf(goal));
  return changesTo(goal, ...planned(tasks));
}

function added(criteria: readonly CriterionSpec[], reason?: string): GoalChange[] {
  return criteria.map((criterion) => ({ kind: 'criterion-added', criterion, reason }));
}

function planned(tasks: readonly TaskSpec[]): GoalChange[] {
  return tasks.map((task) => ({ kind: 'task-added', task }));
}

function specsOf({ criteria }: Goal): CriterionSpec[] {
  return [...criteria.values()].map(({ spec }) => spec);
}

function planOf({ tasks }: Goal): TaskSpec[] {
  return [...tasks.values()].flatMap(({ spec }) => spec ?? []);
}
