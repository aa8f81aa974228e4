import type { Command } from 'commander';
import type { WithholdOptions } from '../../commands/withhold.js';
import { flags } from '../flags.js';
import { printAnswer } from '../print.js';

const HELP = `
The records stay and still count. \`proofledger show ID\` lists a record's evidence files with their digests.

  proofledger withhold 8f434346648f --reason "The output held a staging password."`;

export function declareWithhold(program: Command): void {
  program
    .command('withhold')
    .description('remove an evidence file that leaked something, and record that it was removed')
    .argument('<DIGEST>', "at least eight characters of the file's digest")
    .requiredOption('--reason <TEXT>', 'why; every audit prints it')
    .addOption(flags.as())
    .addOption(flags.ledger())
    .addOption(flags.config())
    .addOption(flags.json())
    .addHelpText('after', HELP)
    .action(async (digest: string, options: WithholdOptions & { json?: boolean }) => {
      const { withhold } = await import('../../commands/withhold.js');
      const { renderWithhold } = await import('../../publish/report/terminal/withhold.js');
      printAnswer(await withhold({ ...options, digest }), options, renderWithhold);
    });
}
