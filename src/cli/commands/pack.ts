import type { PackOptions } from '../../commands/pack.js';
import { type Command, subjectArgument } from '../flags.js';
import { abortOnInterrupt } from '../interrupt.js';
import { printOneOrMany } from '../workspace.js';

const HELP = `
The project's build scripts run. Prove the archive, then publish that same file:

  proofledger pack --out ../release.tgz
  proofledger run ../release.tgz && proofledger gate ../release.tgz
  npm publish ../release.tgz`;

export function declarePack(program: Command): void {
  program
    .command('pack')
    .description("write the subject's archive, so that every job uses the same bytes")
    .addArgument(subjectArgument())
    .requiredOption('--out <PATH>', 'the archive to write; for a workspace, a folder')
    .sharedFlags('workspaces', 'workspace', 'config', 'ledger', 'json')
    .addHelpText('after', HELP)
    .action(async (subject: string | undefined, options: PackOptions & { json?: boolean }) => {
      const { pack } = await import('../../commands/workspace/pack.js');
      const { renderPack } = await import('../../publish/report/terminal/pack.js');
      printOneOrMany(await pack({ ...options, subject, signal: abortOnInterrupt() }), options, {
        render: renderPack,
        outcome: () => 'packed',
      });
    });
}
