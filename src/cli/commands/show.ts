import type { Command } from 'commander';
import type { ShowOptions } from '../../commands/show.js';
import { flags } from '../flags.js';
import { printAnswer } from '../print.js';

const HELP = `
\`proofledger log\` lists the indexes and ids.

  proofledger show 12
  proofledger show 6abdc3f2 --json`;

export function declareShow(program: Command): void {
  program
    .command('show')
    .description('print one record with its evidence')
    .argument('<ID>', "the record's index, or the start of its id")
    .addOption(flags.trust())
    .addOption(flags.ledger())
    .addOption(flags.config())
    .addOption(flags.json())
    .addHelpText('after', HELP)
    .action(async (id: string, options: ShowOptions & { json?: boolean }) => {
      const { show } = await import('../../commands/show.js');
      const { renderShow } = await import('../../publish/report/terminal/show.js');
      printAnswer(await show({ ...options, id }), options, renderShow);
    });
}
