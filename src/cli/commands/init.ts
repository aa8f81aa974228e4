import type { InitOptions } from '../../commands/init.js';
import type { Command } from '../flags.js';
import { abortOnInterrupt } from '../interrupt.js';
import { printAnswer } from '../print.js';

const HELP = `
It installs the release in the sandbox, and keeps only cases that pass there and fail without it.
It runs no build script, so build first. It overwrites nothing.

  proofledger init
  proofledger run && proofledger gate`;

export function declareInit(program: Command): void {
  program
    .command('init')
    .description('write a commented proof.yaml, and starter cases that fit the project')
    .option('--agents', "also make a worker's and a reviewer's key for goals, and print the hosts' settings")
    .sharedFlags('as', 'config', 'ledger', 'json')
    .addHelpText('after', HELP)
    .action(async (options: InitOptions & { json?: boolean }) => {
      const signal = abortOnInterrupt();
      const { init } = await import('../../commands/init.js');
      const { renderInit } = await import('../../publish/report/terminal/init.js');
      const { renderAgentsSetup } = await import('../../goals/terminal/init-agents.js');
      const { withProgress } = await import('../progress.js');
      const { answer } = await withProgress((onEvent) => init({ ...options, signal, onEvent }), {
        firstStep: 'Trying starter cases',
      });
      printAnswer(answer, options, ({ agents }, style) =>
        renderInit(answer, style, agents && renderAgentsSetup(agents, style)),
      );
    });
}
