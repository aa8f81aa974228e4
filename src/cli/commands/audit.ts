import type { Command } from 'commander';
import type { AuditOptions } from '../../commands/audit.js';
import { flags } from '../flags.js';
import { abortOnInterrupt } from '../interrupt.js';
import { printAnswer } from '../print.js';

const HELP = `
It answers three questions apart, and exits 1 unless each is yes: is it intact, is its signer trusted, and, of an
export, do its records support its claims? Trust never comes from the export.

  proofledger audit
  proofledger audit proof.tgz --trust their-key.pem --subject release.tgz
  proofledger audit https://example.com/proof.tgz --subject npm:greet@1.0.0
  proofledger audit --json > kept.json     # later: proofledger audit --since kept.json`;

export function declareAudit(program: Command): void {
  program
    .command('audit')
    .description('verify a ledger or an export and print what it shows; runs no case')
    .argument('[SOURCE]', "a ledger (default: the project's), or an export: a folder, a .tgz or its URL")
    .addOption(flags.trust())
    .option('--subject <SUBJECT>', 'check that this release is the one that the export proves')
    .option('--identity <ID>', 'take trust from this Sigstore identity, compared exactly')
    .option('--issuer <URL>', "that identity's OIDC issuer")
    .option(
      '--trusted-root <FILE>',
      "a Sigstore trusted_root.json (default: the public instance's, as shipped)",
    )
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
      const { audit } = await import('../../commands/audit.js');
      const answer = await audit({ ...options, source, signal: abortOnInterrupt() });
      if ('claims' in answer) {
        const { renderExportAudit } = await import('../../publish/report/terminal/audit-export.js');
        printAnswer(answer, options, renderExportAudit);
      } else {
        const { renderAudit } = await import('../../publish/report/terminal/audit.js');
        printAnswer(answer, options, renderAudit);
      }
    });
}
