import type { Command } from 'commander';
import type { ServerOptions } from '../../goals/mcp/server.js';
import { flags } from '../flags.js';
import { abortOnInterrupt } from '../interrupt.js';

const HELP = `
The key is who is calling, so a worker and a reviewer each need a server of their own.
\`proofledger init --agents\` prints the settings for agent hosts.

Example:
  claude mcp add proofledger-worker -- proofledger mcp --as worker`;

export function declareMcp(program: Command): void {
  program
    .command('mcp')
    .description('serve the goal tools to an agent, over stdio')
    .addOption(flags.as())
    .addOption(flags.ledger())
    .addOption(flags.config())
    .addOption(flags.trust())
    .option('--cwd-from-host', "take the project's folder from each call, where Codex puts it")
    .addHelpText('after', HELP)
    .action(async (options: Omit<ServerOptions, 'signal'>) => {
      const { serve } = await import('../../goals/mcp/server.js');
      serve({ ...options, signal: abortOnInterrupt() });
    });
}
