import type { GoalReport } from '../core/goal-views.js';
import { checkGoal, reportUnsound } from '../goals/acceptance/completion.js';
import { Journal } from '../goals/acceptance/journal.js';
import { locateGoals } from '../goals/locate.js';
import type { GoalStatusOptions } from './goal-status.js';

export interface GoalCheckOptions extends GoalStatusOptions {
  as?: string;
  signal?: AbortSignal;
}

export interface GoalCheckAnswer extends GoalReport {
  ok: boolean;
}

/** Says whether the active goal can be completed, after running its stale commands again. */
export async function goalCheck(options: GoalCheckOptions = {}): Promise<GoalCheckAnswer> {
  const journal = new Journal(await locateGoals(options), options);
  const report = await checkGoal(journal, options.signal).catch(reportUnsound);
  return { ok: report.allowed, ...report };
}
