import type { Command } from 'commander';
import { renderLint } from '../../publish/report/terminal/lint.js';
import { flags } from '../flags.js';
import { printAnswer } from '../print.js';

const HELP = `
The rules file is one matcher, as in a case:
  structure: { required_sections: [Summary], forbidden_phrases: ["As an AI"] }
  max_lines: 80

Example:
  proofledger lint answers/*.md --rules rules.yaml`;

export function declareLint(program: Command): void {
  program
    .command('lint')
    .description('check prompts and saved outputs against rules')
    .argument('<FILE...>', 'the texts to check')
    .requiredOption('--rules <FILE>', 'a YAML file that holds the rules')
    .addOption(flags.json())
    .addHelpText('after', HELP)
    .action(async (files: string[], options: { rules: string; json?: boolean }) => {
      const { lint } = await import('../../commands/lint.js');
      printAnswer(await lint({ files, rules: options.rules }), options, renderLint);
    });
}
