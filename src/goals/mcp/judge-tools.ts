import type { AccessOptions, PlaceOptions } from '../../core/options.js';
import type { Journal } from '../acceptance/journal.js';
import type { Arguments } from './arguments.js';

/** Writes the contract and blesses the working tree, since there is no separate tool for blessing. */
export async function compileContract(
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

export async function judgeGoal(
  journal: Journal,
  args: Arguments['judge_goal'],
  signal: AbortSignal,
): Promise<object> {
  const { goalJudge } = await import('../commands/goal-judge.js');
  return goalJudge({ ...args, ...placeOf(journal), signal });
}

/** The commands find the ledger anew, since writing goal.yaml makes a project of a folder that was none. */
function placeOf({ project, options }: Journal): PlaceOptions & AccessOptions {
  return { ...options, cwd: project.cwd };
}
