import { checkGoal } from '../acceptance/completion.js';
import type { Journal } from '../acceptance/journal.js';
import { confirmCriterion, runAndValidate, validateCriterion } from '../acceptance/tools/criteria.js';
import {
  amendCriteria,
  getCriteria,
  getPlan,
  listGoals,
  lockCriteria,
  resetGoal,
  setPlan,
  startGoal,
  switchGoal,
} from '../acceptance/tools/planning.js';
import { claimTask, reviewTask, updateTask } from '../acceptance/tools/tasks.js';
import type { Arguments, ToolName } from './arguments.js';
import { compileContract, judgeGoal } from './judge-tools.js';

type Handler<Name extends ToolName> = (
  journal: Journal,
  args: Arguments[Name],
  signal: AbortSignal,
) => Promise<object>;

const HANDLERS: { [Name in ToolName]: Handler<Name> } = {
  start_goal: (journal, { title }) => startGoal(journal, title),
  create_goal: (journal, { name, description }) => startGoal(journal, name, description),
  quick_start_goal: lockCriteria,
  list_goals: listGoals,
  switch_goal: (journal, { goal_id }) => switchGoal(journal, goal_id),
  reset_goal: resetGoal,
  set_acceptance_criteria: lockCriteria,
  amend_acceptance_criteria: (journal, { criteria, reason }) => amendCriteria(journal, criteria, reason),
  get_acceptance_criteria: (journal, { verbose }) => getCriteria(journal, verbose),
  set_task_plan: (journal, { tasks }) => setPlan(journal, tasks),
  get_task_plan: getPlan,
  update_task_status: (journal, { task_id, status }) => updateTask(journal, task_id, status),
  validate_criterion: (journal, { criterion_id, ...statement }, signal) =>
    validateCriterion(journal, criterion_id, statement, signal),
  run_and_validate: runAndValidate,
  confirm_criterion: (journal, { criterion_id, ...evidence }, signal) =>
    confirmCriterion(journal, criterion_id, { status: 'passed', ...evidence }, signal),
  claim_task: (journal, { task_id }) => claimTask(journal, task_id),
  review_task: (journal, { task_id, verdicts }, signal) => reviewTask(journal, task_id, verdicts, signal),
  async can_complete_goal(journal, _args, signal) {
    const { goalId, allowed, reason, summary } = await checkGoal(journal, signal);
    return { goalId, allowed, reason, summary };
  },
  compile_contract: compileContract,
  judge_goal: judgeGoal,
};

export function callTool<Name extends ToolName>(
  name: Name,
  ...call: Parameters<Handler<Name>>
): Promise<object> {
  return HANDLERS[name](...call);
}
