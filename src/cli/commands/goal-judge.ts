import type { Command } from 'commander';
import { DRIFT_QUESTIONS } from '../../goals/answers/judge.js';
import { renderBlessing, renderJudgement } from '../../goals/terminal/goal-judge.js';
import type { GoalBlessOptions } from '../../goals/commands/goal-bless.js';
import type { GoalJudgeOptions } from '../../goals/commands/goal-judge.js';
import { flags, repeatable } from '../flags.js';
import { abortOnInterrupt } from '../interrupt.js';
import { finiteNumber, namedValues } from '../named-values.js';
import { printAnswer } from '../print.js';

const JUDGE_HELP = `
Drift questions, each answered yes, no or unknown:
${Object.entries(DRIFT_QUESTIONS)
  .map(([id, question]) => `  ${id.padEnd(16)}${question}`)
  .join('\n')}

The exit code is 0 for ACCEPT_AS_BLESSED and for STOP (achieved), and 1 for any other verdict.

Example:
  proofledger goal judge --score readable=0.7 --evidence "readable=No function grew" --drift proxy=no`;

export function declareGoalBless(goal: Command): void {
  withJudgements(goal.command('bless'))
    .description('measure and record the starting point')
    .argument('[REF]', 'a commit (default: the working tree)')
    .action(async (ref: string | undefined, options: GoalBlessOptions & { json?: boolean }) => {
      const { goalBless } = await import('../../goals/commands/goal-bless.js');
      printAnswer(await goalBless({ ...options, ref, signal: abortOnInterrupt() }), options, renderBlessing);
    });
}

export function declareGoalJudge(goal: Command): void {
  withJudgements(goal.command('judge'))
    .description('compare the working tree with the blessed state, and give one verdict')
    .option('--drift <QUESTION=ANSWER>', 'answer a drift question', namedValues(String))
    .addHelpText('after', JUDGE_HELP)
    .action(async (options: GoalJudgeOptions & { json?: boolean }) => {
      const { goalJudge } = await import('../../goals/commands/goal-judge.js');
      printAnswer(await goalJudge({ ...options, signal: abortOnInterrupt() }), options, renderJudgement);
    });
}

function withJudgements(command: Command): Command {
  return command
    .option(
      '--score <NAME=VALUE>',
      'score a criterion that has no command, from 0 to 1',
      namedValues(finiteNumber),
    )
    .option('--evidence <NAME=TEXT>', 'what your judgement rests on; a score needs it', namedValues(String))
    .option('--held <NAME>', 'a failure condition with no command did not happen', repeatable)
    .option('--violated <NAME>', 'one that did', repeatable)
    .addOption(flags.ledger())
    .addOption(flags.config())
    .addOption(flags.as())
    .addOption(flags.trust())
    .addOption(flags.json());
}
