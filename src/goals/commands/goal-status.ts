import type { GoalReport } from '../answers/acceptance.js';
import type { AccessOptions, PlaceOptions } from '../../core/options.js';
import { reportGoal, reportUnsound } from '../acceptance/completion.js';
import { Journal } from '../acceptance/journal.js';
import { locateGoals } from '../locate.js';

export type GoalStatusOptions = PlaceOptions & Pick<AccessOptions, 'trust'>;

/** Reads the active goal. It runs no command and records nothing. */
export async function goalStatus(options: GoalStatusOptions = {}): Promise<GoalReport> {
  return reportGoal(new Journal(await locateGoals(options), options)).catch(reportUnsound);
}
