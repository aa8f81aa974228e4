import type { GoalReport, HookAnswer } from '../answers/acceptance.js';
import { ProofError } from '../../core/errors.js';
import type { GoalSettings } from '../../core/generated/types.js';
import { cutMiddle } from '../../core/text.js';
import { checkGoal } from './completion.js';
import type { Journal } from './journal.js';
import { changesTo } from './rules/decision.js';
import type { Goal } from './state.js';

const SHOWN_CRITERIA = 10;

/** Sends an agent back to the open criteria. The turns are counted in the ledger, for each goal and session. */
export async function steer(journal: Journal, session: string, signal?: AbortSignal): Promise<HookAnswer> {
  const limit = steeringLimit(journal.project.config.goals, process.env);
  const goal = limit > 0 ? (await journal.read()).active : undefined;
  if (!goal || goal.criteria.size === 0) return {};
  const report = await checkGoal(journal, signal);
  if (report.allowed) return {};

  const turnsOf = ({ steered }: Goal): number => steered.get(session) ?? 0;
  let turn = 0;
  await journal.change(goal, (now) => {
    turn = turnsOf(now) + 1;
    return turn > limit ? [] : changesTo(now, { kind: 'steered', session });
  });
  if (turn > limit) return { systemMessage: `proofledger: the goal is not complete. ${report.reason}` };
  return { decision: 'block', reason: reminder(report, turn, limit) };
}

export function steeringLimit(settings: GoalSettings = {}, env: NodeJS.ProcessEnv): number {
  const auto = setting(env, 'PROOFLEDGER_AUTO_STEER', /^(true|false|1|0)$/i, 'true or false');
  const turns = setting(env, 'PROOFLEDGER_MAX_STEERING_TURNS', /^\d+$/, 'a whole number');
  const steers = auto === undefined ? (settings.auto_steer ?? true) : /true|1/i.test(auto);
  return steers ? Number(turns ?? settings.max_steering_turns ?? 5) : 0;
}

function setting(env: NodeJS.ProcessEnv, name: string, form: RegExp, wanted: string): string | undefined {
  const value = env[name]?.trim() || undefined;
  if (value === undefined || form.test(value)) return value;
  throw new ProofError('usage', `$${name} is "${value}"`, `Set it to ${wanted}, or unset it.`);
}

function reminder({ reason, criteria }: GoalReport, turn: number, limit: number): string {
  const open = criteria.filter(
    ({ required, status, selfClaimed, stale }) => required && (status !== 'passed' || selfClaimed || stale),
  );
  return [
    `The goal is not complete (reminder ${turn} of ${limit}). ${reason}`,
    ...open.slice(0, SHOWN_CRITERIA).map(({ id, description }) => `- ${id}: ${cutMiddle(description, 300)}`),
    'Finish the work, validate it with the worker tools of proofledger, and have a separate reviewer confirm it.',
    'If that cannot be done, tell the user which criteria are open and why.',
  ].join('\n');
}
