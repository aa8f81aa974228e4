import type { Command } from 'commander';
import { renderMissionEvaluation, renderMissionValidation } from '../../goals/terminal/mission.js';
import type { EvaluateMissionOptions } from '../../goals/commands/mission-eval.js';
import { flags, positiveInteger } from '../flags.js';
import { abortOnInterrupt } from '../interrupt.js';
import { printAnswer } from '../print.js';

const DIR = ['[DIR]', 'the folder that holds mission.yaml (default: .)'] as const;

export function declareMission(program: Command): void {
  const mission = program.command('mission').description('check work against a mission.yaml');
  mission
    .command('validate')
    .description('check the file, and run nothing')
    .argument(...DIR)
    .addOption(flags.json())
    .action(async (dir: string | undefined, options: { json?: boolean }) => {
      const { missionValidate } = await import('../../goals/commands/mission-validate.js');
      printAnswer(await missionValidate({ dir }), options, renderMissionValidation);
    });
  mission
    .command('eval')
    .description('evaluate each criterion on the working tree, and record the results')
    .argument(...DIR)
    .option('--timeout <SECONDS>', 'how long each command may take (default: 600)', positiveInteger)
    .addOption(flags.ledger())
    .addOption(flags.config())
    .addOption(flags.as())
    .addOption(flags.trust())
    .addOption(flags.json())
    .action(async (dir: string | undefined, options: EvaluateMissionOptions & { json?: boolean }) => {
      const { evaluateMission } = await import('../../goals/commands/mission-eval.js');
      const answer = await evaluateMission(dir, { ...options, signal: abortOnInterrupt() });
      printAnswer(answer, options, renderMissionEvaluation);
    });
}
