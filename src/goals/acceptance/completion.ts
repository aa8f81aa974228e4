import type { GoalReport } from '../answers/acceptance.js';
import { UnsoundLedger } from '../../core/errors.js';
import { describeAbandoned, unacceptedIn } from './abandonment.js';
import { currentInputs } from './inputs.js';
import type { Journal } from './journal.js';
import { changesTo } from './rules/decision.js';
import { runCheck } from './run-check.js';
import { recordedInputs, completionOf, isUnfinished, latestAssertion } from './status.js';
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

/** What `goal status` and `goal check` add: the work is not done while another goal is abandoned without consent. */
export async function withAbandoned(journal: Journal, report: GoalReport): Promise<GoalReport> {
  const abandoned = describeAbandoned(unacceptedIn(await journal.read()));
  if (!abandoned) return report;
  return { ...report, allowed: false, reason: report.allowed ? abandoned : `${report.reason} ${abandoned}` };
}

/** For `.catch()`: turns a damaged or untrusted ledger into a report that says no. */
export function reportUnsound(error: unknown): GoalReport & { ok: false } {
  if (!(error instanceof UnsoundLedger)) throw error;
  const reason = `No goal can be read: ${error.message}. ${error.next}`;
  const nothing = { goalId: null, goal: null, criteria: [], taskPlan: [], summary: null, unfinished: [] };
  return { ok: false, allowed: false, reason, ...nothing };
}

/** Runs the command of each stale pass. One that then fails is not run again until its files change. */
async function recheckStale(journal: Journal, goal: Goal, signal?: AbortSignal): Promise<void> {
  const digestOf = await currentInputs(journal.project, goal);
  const stale = [...goal.criteria.values()].filter(
    (criterion) =>
      isRecheckable(criterion) &&
      (criterion.recheck?.status === 'blocked' || latestAssertion(criterion)?.basis !== digestOf(criterion)),
  );
  for (const { spec } of stale) {
    const { assertion } = await runCheck(journal, spec, { command: spec.verify_command ?? '', signal });
    await journal.change(goal, (now) => changesTo(now, { kind: 'rechecked', criterion: spec.id, assertion }));
  }
}

async function reportOn(journal: Journal, { all, active: goal }: Goals): Promise<GoalReport> {
  const digestOf = goal ? await currentInputs(journal.project, goal) : recordedInputs;
  return {
    goalId: goal?.id ?? null,
    goal: goal ? goalView(goal) : null,
    ...completionOf(goal, digestOf),
    criteria: criteriaViews(goal?.criteria.values() ?? [], digestOf),
    taskPlan: goal ? planView(goal) : [],
    summary: goal ? summaryOf(goal, digestOf) : null,
    unfinished: [...all.values()].filter((other) => other !== goal && isUnfinished(other)).map(goalView),
  };
}
