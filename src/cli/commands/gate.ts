import type { GateOptions } from '../../commands/gate.js';
import { type Command, withGateFlags, subjectArgument } from '../flags.js';
import { abortOnInterrupt } from '../interrupt.js';
import { printOneOrMany } from '../workspace.js';

const HELP = `
It exits 0 only if every claim is verified or waived, on evidence for these very bytes that a trusted key signed.

  proofledger gate
  proofledger gate release.tgz --trust SHA256:...
  proofledger gate --advisory     # a pull request from a fork, which has no trusted key`;

export function declareGate(program: Command): void {
  withGateFlags(program.command('gate'))
    .description('say whether the ledger supports every required claim for these bytes; runs no case')
    .addArgument(subjectArgument())
    .sharedFlags('workspaces', 'workspace')
    .addHelpText('after', HELP)
    .action(async (subject: string | undefined, options: GateOptions & { json?: boolean }) => {
      const signal = abortOnInterrupt();
      const { gate } = await import('../../commands/workspace/gate.js');
      const { renderGate } = await import('../../publish/report/terminal/gate.js');
      printOneOrMany(await gate({ ...options, subject, signal }), options, {
        render: renderGate,
        outcome: ({ ok }) => (ok ? 'open' : 'closed'),
      });
    });
}
