import type { AccessOptions, PlaceOptions } from '../../core/options.js';
import { describeAbandoned, unacceptedIn } from '../acceptance/abandonment.js';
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
    const abandoned = describeAbandoned(unacceptedIn(await journal.read()));
    return { goalId, allowed, reason, summary, ...(abandoned && { warning: abandoned }) };
  },
  compile_contract: compileContract,
  async judge_goal(journal, args, signal) {
    const { goalJudge } = await import('../commands/goal-judge.js');
    return goalJudge({ ...args, ...placeOf(journal), signal });
  },
};

export function callTool<Name extends ToolName>(
  name: Name,
  ...call: Parameters<Handler<Name>>
): Promise<object> {
  return HANDLERS[name](...call);
}

/** Writes the contract and blesses the working tree, since there is no separate tool for blessing. */
async function compileContract(
  journal: Journal,
  args: Arguments['compile_contract'],
  signal: AbortSignal,
): Promise<object> {
  const { quality_vs_speed, simplicity_vs_completeness, stop_when, dry_run, ...sameNames } = args;
  const { goalContract } = await import('../commands/goal-contract.js');
  const contract = await goalContract({
    ...sameNames,
    qualityVsSpeed: quality_vs_speed,
    simplicityVsCompleteness: simplicity_vs_completeness,
    stopWhen: stop_when,
    dryRun: dry_run,
    cwd: journal.project.dir,
  });
  if (!contract.ok) {
    const questions = contract.questions.map(({ option, question, choices }) => ({
      argument: option.replaceAll(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`),
      question,
      choices,
    }));
    return { ...contract, questions };
  }
  if (dry_run) return contract;
  const { goalBless } = await import('../commands/goal-bless.js');
  return { ...contract, ...(await goalBless({ ...placeOf(journal), signal })) };
}

/** The commands find the ledger anew, since writing goal.yaml makes a project of a folder that was none. */
function placeOf({ project, options }: Journal): PlaceOptions & AccessOptions {
  return { ...options, cwd: project.cwd };
}
