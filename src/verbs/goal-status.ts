import type { GoalReport } from '../core/goal-views.js';
import { reportGoal, reportUnsound } from '../goals/acceptance/completion.js';
import { Journal } from '../goals/acceptance/journal.js';
import { locateGoals } from '../goals/locate.js';

export interface GoalStatusOptions {
  cwd?: string;
  config?: string;
  ledger?: string;
  trust?: string[];
}

/** Reads the active goal. It runs no command and records nothing. */
export async function goalStatus(options: GoalStatusOptions = {}): Promise<GoalReport> {
  return reportGoal(new Journal(await locateGoals(options), options)).catch(reportUnsound);
}
