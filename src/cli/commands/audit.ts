import type { Command } from 'commander';
import type { AuditOptions } from '../../verbs/audit.js';
import { flags } from '../flags.js';
import { printAnswer } from '../print.js';

const HELP = `
It checks every seal, signature and evidence file, and exits 1 if the ledger is damaged or its signer is not trusted.

  proofledger audit
  proofledger audit ../their-ledger --trust their-key.pem
  proofledger audit --json > kept.json     # later: proofledger audit --since kept.json`;

export function declareAudit(program: Command): void {
  program
    .command('audit')
    .description('verify a ledger and print what it shows; runs no case')
    .argument('[SOURCE]', "a ledger (default: the project's)")
    .addOption(flags.trust())
    .addOption(flags.since())
    .option(
      '--accept-rollback',
      'forget what this machine saw in that folder, after you deleted or restored it',
    )
    .addOption(flags.ledger())
    .addOption(flags.config())
    .addOption(flags.json())
    .addHelpText('after', HELP)
    .action(async (source: string | undefined, options: AuditOptions & { json?: boolean }) => {
      const { audit } = await import('../../verbs/audit.js');
      const { renderAudit } = await import('../../report/terminal/audit.js');
      printAnswer(await audit({ ...options, source }), options, renderAudit);
    });
}
