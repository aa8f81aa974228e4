import type { GoalReport } from '../answers/acceptance.js';
import { reportGoal, reportUnsound } from '../goals/acceptance/completion.js';
import { Journal } from '../goals/acceptance/journal.js';
import type { AccessOptions } from '../goals/access.js';
import { locateGoals, type PlaceOptions } from '../goals/locate.js';

export type GoalStatusOptions = PlaceOptions & Pick<AccessOptions, 'trust'>;

/** Reads the active goal. It runs no command and records nothing. */
export async function goalStatus(options: GoalStatusOptions = {}): Promise<GoalReport> {
  return reportGoal(new Journal(await locateGoals(options), options)).catch(reportUnsound);
}
