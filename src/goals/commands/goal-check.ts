import type { GoalCheckAnswer } from '../answers/acceptance.js';
import type { AccessOptions, PlaceOptions } from '../../core/options.js';
import { checkGoal, reportUnsound } from '../acceptance/completion.js';
import { Journal } from '../acceptance/journal.js';
import { locateGoals } from '../locate.js';

export interface GoalCheckOptions extends PlaceOptions, AccessOptions {
  signal?: AbortSignal;
}

/** Says whether the active goal can be completed, after running its stale commands again. */
export async function goalCheck(options: GoalCheckOptions = {}): Promise<GoalCheckAnswer> {
  const journal = new Journal(await locateGoals(options), options);
  const report = await checkGoal(journal, options.signal).catch(reportUnsound);
  return { ok: report.allowed, ...report };
}
