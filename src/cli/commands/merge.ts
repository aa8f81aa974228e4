import type { Command } from 'commander';
import type { MergeOptions } from '../../commands/merge.js';
import { flags } from '../flags.js';
import { printAnswer } from '../print.js';

const HELP = `
Every source must be intact and its signers trusted, or nothing is merged. Merging again adds only what is new.
Merge every attempt's ledger, so that running a job again buries no failure.

  proofledger merge shards/* --trust ci.pem && proofledger gate`;

export function declareMerge(program: Command): void {
  program
    .command('merge')
    .description('take in the runs of other ledgers or exports')
    .argument('<SOURCE...>', 'a ledger, or an export as a folder or a .tgz')
    .addOption(flags.trust())
    .addOption(flags.as())
    .addOption(flags.ledger())
    .addOption(flags.config())
    .addOption(flags.json())
    .addHelpText('after', HELP)
    .action(async (sources: string[], options: MergeOptions & { json?: boolean }) => {
      const { merge } = await import('../../commands/merge.js');
      const { renderMerge } = await import('../../publish/report/terminal/merge.js');
      printAnswer(await merge({ ...options, sources }), options, renderMerge);
    });
}
