import type { GoalReport } from '../answers/acceptance.js';
import { UnsoundLedger } from '../../core/errors.js';
import { lookAt } from './basis.js';
import type { Journal } from './journal.js';
import { changesTo } from './rules/decision.js';
import { isUnfinished } from './rules/planning.js';
import { runCheck } from './run-check.js';
import { asLastSeen, completionOf, lastSaid } from './standing.js';
import { type Goal, type Goals, isRecheckable } from './state.js';
import { criteriaViews, goalView, planView, summaryOf } from './views.js';

/** The state of the active goal. It runs nothing, so a stale pass counts against the goal. */
export async function reportGoal(journal: Journal): Promise<GoalReport> {
  return reportOn(journal, await journal.read({ all: true }));
}

/** The completion check: the same, after each stale verify_command has run again. */
export async function checkGoal(journal: Journal, signal?: AbortSignal): Promise<GoalReport> {
  const { active } = await journal.read({ all: true });
  if (active) await recheckStale(journal, active, signal);
  return reportOn(journal, await journal.read());
}

/** For `.catch()`: the report on a ledger of which nothing can be believed. */
export function reportUnsound(error: unknown): GoalReport & { ok: false } {
  if (!(error instanceof UnsoundLedger)) throw error;
  const reason = `No goal can be read: ${error.message}. ${error.next}`;
  const nothing = { goalId: null, goal: null, criteria: [], taskPlan: [], summary: null, unfinished: [] };
  return { ok: false, allowed: false, reason, ...nothing };
}

/** A command that failed here runs again only once its files have changed, so no failure is retried away. */
async function recheckStale(journal: Journal, goal: Goal, signal?: AbortSignal): Promise<void> {
  const basisOf = await lookAt(journal.project, goal);
  const stale = [...goal.criteria.values()].filter(
    (criterion) =>
      isRecheckable(criterion) &&
      (criterion.recheck?.status === 'blocked' || lastSaid(criterion)?.basis !== basisOf(criterion)),
  );
  for (const { spec } of stale) {
    const { assertion } = await runCheck(journal, spec, { command: spec.verify_command ?? '', signal });
    await journal.change(goal, (now) => changesTo(now, { kind: 'rechecked', criterion: spec.id, assertion }));
  }
}

async function reportOn(journal: Journal, { all, active: goal }: Goals): Promise<GoalReport> {
  const basisOf = goal ? await lookAt(journal.project, goal) : asLastSeen;
  return {
    goalId: goal?.id ?? null,
    goal: goal ? goalView(goal) : null,
    ...completionOf(goal, basisOf),
    criteria: criteriaViews(goal?.criteria.values() ?? [], basisOf),
    taskPlan: goal ? planView(goal) : [],
    summary: goal ? summaryOf(goal, basisOf) : null,
    unfinished: [...all.values()].filter((other) => other !== goal && isUnfinished(other)).map(goalView),
  };
}
