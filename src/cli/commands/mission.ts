import type { Command } from 'commander';
import { renderMissionValidation } from '../../report/terminal/mission.js';
import { flags } from '../flags.js';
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
      const { missionValidate } = await import('../../verbs/mission-validate.js');
      printAnswer(await missionValidate({ dir }), options, renderMissionValidation);
    });
}
