import type { GoalCheckAnswer, GoalReport, HookAnswer } from '../answers/acceptance.js';
import { parseJsonObject } from '../../core/json.js';
import type { AccessOptions, PlaceOptions } from '../../core/options.js';
import { checkGoal, reportGoal, reportUnsound } from '../acceptance/completion.js';
import { Journal } from '../acceptance/journal.js';
import { steer } from '../acceptance/steering.js';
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

export type GoalStatusOptions = PlaceOptions & Pick<AccessOptions, 'trust'>;

/** Reads the active goal. It runs no command and records nothing. */
export async function goalStatus(options: GoalStatusOptions = {}): Promise<GoalReport> {
  return reportGoal(new Journal(await locateGoals(options), options)).catch(reportUnsound);
}

export interface GoalHookOptions extends GoalCheckOptions {
  /** What the host wrote on stdin. */
  input: string;
}

export async function goalHook(options: GoalHookOptions): Promise<HookAnswer> {
  const { cwd, session_id } = parseJsonObject(options.input) ?? {};
  // Claude Code's cwd follows the agent's `cd`, while its servers stay where the session began.
  const folder = process.env['CLAUDE_PROJECT_DIR'] || (typeof cwd === 'string' ? cwd : options.cwd);
  const journal = new Journal(await locateGoals({ ...options, cwd: folder }), options);
  return steer(journal, typeof session_id === 'string' ? session_id.slice(0, 200) : '', options.signal);
}
