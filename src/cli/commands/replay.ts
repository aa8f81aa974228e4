import type { Command } from 'commander';
import type { ReplayOptions } from '../../commands/replay.js';
import { flags, positiveInteger, repeatable } from '../flags.js';
import { abortOnInterrupt } from '../interrupt.js';
import { printAnswer } from '../print.js';

const HELP = `
It exits 0 if every outcome is the one recorded, even a failure, and 1 if one differs or the export is damaged.
The commands are a stranger's: without bubblewrap it needs --isolation process, and a case that asks for the
network or for your variables is skipped unless you allow it. Who signed is for \`proofledger audit\` to say.

  proofledger replay proof.tgz
  proofledger replay proof.tgz --only 'greeting/*'`;

export function declareReplay(program: Command): void {
  program
    .command('replay')
    .description("run an export's recorded cases again on its subject, and compare the outcomes")
    .argument('<SOURCE>', 'an export: a folder, a .tgz or its URL')
    .option('--only <GLOB>', 'only the cases whose id matches (repeatable)', repeatable)
    .option('--jobs <N>', 'how many cases run at once (default: one for each core)', positiveInteger)
    .addOption(flags.isolation())
    .option('--network', 'also run the cases that ask for the network')
    .option('--pass-env <NAME>', 'let cases that ask for this variable have it (repeatable)', repeatable)
    .addOption(flags.trust())
    .addOption(flags.json())
    .addHelpText('after', HELP)
    .action(async (source: string, options: ReplayOptions & { json?: boolean }) => {
      const signal = abortOnInterrupt();
      const [{ replay }, { renderReplay }, { withProgress }] = await Promise.all([
        import('../../commands/replay.js'),
        import('../../publish/report/terminal/replay.js'),
        import('../progress.js'),
      ]);
      const { answer } = await withProgress((onEvent) => replay({ ...options, source, signal, onEvent }));
      printAnswer(answer, options, renderReplay);
    });
}
