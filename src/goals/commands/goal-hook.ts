import { parseJsonObject } from '../../core/json.js';
import { Journal } from '../acceptance/journal.js';
import { locateGoals } from '../locate.js';
import { type HookAnswer, steer } from '../acceptance/steering.js';
import type { GoalCheckOptions } from './goal-check.js';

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
