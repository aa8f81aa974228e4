import type { GoalCheckAnswer, GoalReport, GoalView, HookAnswer } from '../answers/acceptance.js';
import { parseJsonObject } from '../../core/json.js';
import type { AccessOptions, PlaceOptions } from '../../core/options.js';
import { acceptAbandonment, reportAbandoned } from '../acceptance/abandonment.js';
import { checkGoal, reportGoal, reportUnsound, withAbandoned } from '../acceptance/completion.js';
import { Journal } from '../acceptance/journal.js';
import { steer } from '../acceptance/steering.js';
import { goalView } from '../acceptance/views.js';
import { locateGoals } from '../locate.js';

export interface GoalCheckOptions extends PlaceOptions, AccessOptions {
  signal?: AbortSignal;
}

/** Says whether the active goal can be completed, after running its stale commands again. */
export async function goalCheck(options: GoalCheckOptions = {}): Promise<GoalCheckAnswer> {
  const journal = new Journal(await locateGoals(options), options);
  const report = await checkGoal(journal, options.signal)
    .then((own) => withAbandoned(journal, own))
    .catch(reportUnsound);
  return { ok: report.allowed, ...report };
}

export type GoalStatusOptions = PlaceOptions & Pick<AccessOptions, 'trust'>;

/** Reads the active goal. It runs no command and records nothing. */
export async function goalStatus(options: GoalStatusOptions = {}): Promise<GoalReport> {
  const journal = new Journal(await locateGoals(options), options);
  return reportGoal(journal)
    .then((own) => withAbandoned(journal, own))
    .catch(reportUnsound);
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
  const answer = await steer(
    journal,
    typeof session_id === 'string' ? session_id.slice(0, 200) : '',
    options.signal,
  );
  const abandoned = await reportAbandoned(journal);
  if (!abandoned) return answer;
  return { ...answer, systemMessage: `${answer.systemMessage ?? 'proofledger:'} ${abandoned}` };
}

export interface GoalAbandonOptions extends PlaceOptions, AccessOptions {
  /** The goal's id. */
  goal: string;
  reason?: string;
}

/** Records that an owner or a reviewer agrees to leave a goal unfinished. */
export async function goalAbandon(options: GoalAbandonOptions): Promise<{ goalId: string; goal: GoalView }> {
  const journal = new Journal(await locateGoals(options), options);
  const goal = await acceptAbandonment(journal, options.goal, options.reason);
  return { goalId: goal.id, goal: goalView(goal) };
}
