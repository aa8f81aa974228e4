import { randomUUID } from 'node:crypto';
import type { CriterionSpec, TaskSpec } from '../../../core/generated/types.js';
import { currentInputs } from '../inputs.js';
import type { Journal } from '../journal.js';
import { activeGoal, criterionOf, goalOf } from '../lookup.js';
import type { Decision } from '../rules/decision.js';
import {
  decideAmend,
  decideLock,
  decidePlan,
  decideReset,
  decideStart,
  decideSwitch,
  type Lock,
} from '../rules/planning.js';
import { recordedInputs } from '../status.js';
import type { Goal, Goals } from '../state.js';
import { criteriaViews, goalView, inBrief, planView, summaryOf } from '../views.js';

export async function startGoal(journal: Journal, title?: string, description?: string): Promise<object> {
  const goal = await changed(journal, () => decideStart(randomUUID(), title, description));
  return { goalId: goal.id, goal: goalView(goal) };
}

export async function switchGoal(journal: Journal, id: string): Promise<object> {
  const goal = await changed(journal, (goals) => decideSwitch(goals, id));
  return { goalId: goal.id, goal: goalView(goal) };
}

export async function resetGoal(journal: Journal): Promise<object> {
  const { id } = await changed(journal, decideReset);
  return { goalId: id, message: 'The goal is abandoned and none is active. Its records stay in the ledger.' };
}

/** Only the active goal is compared with the working tree. The others are shown as they were left. */
export async function listGoals(journal: Journal): Promise<object> {
  const { all, active } = await journal.read();
  const digestOf = active ? await currentInputs(journal.project, active) : recordedInputs;
  const goals = [...all.values()].reverse().map((goal) => {
    const { totalCount, ...summary } = summaryOf(goal, goal === active ? digestOf : recordedInputs);
    return { ...goalView(goal), isActive: goal === active, criteriaCount: totalCount, ...summary };
  });
  return { goalId: active?.id ?? null, goals };
}

export async function lockCriteria(journal: Journal, lock: Lock): Promise<object> {
  const decisions = await journal.write((goals) => decideLock(goals, lock, randomUUID()));
  const goal = await goalAfter(journal, decisions);
  const left = decisions.find((decision) => decision.goal !== goal.id);
  return {
    goalId: goal.id,
    criteria: criteriaViews(goal.criteria.values(), recordedInputs),
    taskPlan: planView(goal),
    summary: summaryOf(goal, recordedInputs),
    ...(left && { previousGoalId: left.goal, previousGoalIncomplete: true }),
  };
}

export async function amendCriteria(
  journal: Journal,
  criteria: CriterionSpec[],
  reason: string,
): Promise<object> {
  const goal = await changed(journal, (goals) => decideAmend(goals, criteria, reason));
  const digestOf = await currentInputs(journal.project, goal);
  const added = criteria.map(({ id }) => criterionOf(goal, id));
  return {
    goalId: goal.id,
    addedCriteria: criteriaViews(added, digestOf),
    summary: summaryOf(goal, digestOf),
  };
}

export async function getCriteria(journal: Journal, verbose = true): Promise<object> {
  const goal = activeGoal(await journal.read());
  const digestOf = await currentInputs(journal.project, goal);
  const views = criteriaViews(goal.criteria.values(), digestOf);
  return {
    goalId: goal.id,
    criteria: verbose ? views : views.map(inBrief),
    summary: summaryOf(goal, digestOf),
  };
}

export async function setPlan(journal: Journal, tasks: TaskSpec[]): Promise<object> {
  const goal = await changed(journal, (goals) => decidePlan(goals, tasks));
  return { goalId: goal.id, taskPlan: planView(goal) };
}

export async function getPlan(journal: Journal): Promise<object> {
  const goal = activeGoal(await journal.read());
  return { goalId: goal.id, taskPlan: planView(goal) };
}

async function changed(journal: Journal, decide: (goals: Goals) => Decision[]): Promise<Goal> {
  return goalAfter(journal, await journal.write(decide));
}

/** The goal that was changed last, even if another agent has switched away from it since. */
async function goalAfter(journal: Journal, decisions: readonly Decision[]): Promise<Goal> {
  return goalOf(await journal.read(), decisions.at(-1)?.goal ?? '');
}
