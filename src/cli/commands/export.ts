import type { Command } from 'commander';
import type { ExportOptions } from '../../commands/export.js';
import { flags, subjectArgument } from '../flags.js';
import { abortOnInterrupt } from '../interrupt.js';
import { printAnswer } from '../print.js';

const HELP = `
An export holds the whole ledger, the subject's archive, its pages and a signed statement. A release that fails is
exported too, with exit 0, and says so first: ask \`gate\` whether to publish it.

  proofledger export --out ../proof.tgz
  proofledger export ../release.tgz --out results/1.0.0`;

export function declareExport(program: Command): void {
  program
    .command('export')
    .description('write the evidence to publish, as a folder or a .tgz')
    .addArgument(subjectArgument())
    .requiredOption('--out <PATH>', 'the folder or .tgz to write')
    .option('--sigstore', "also sign as the CI job's identity, which a public log then shows")
    .option('--fulcio-url <URL>', 'with --sigstore: another certificate authority than the public one')
    .option('--rekor-url <URL>', 'with --sigstore: another transparency log than the public one')
    .addOption(flags.host())
    .addOption(flags.with())
    .addOption(flags.trust())
    .addOption(flags.as())
    .addOption(flags.ledger())
    .addOption(flags.config())
    .addOption(flags.json())
    .addHelpText('after', HELP)
    .action(async (subject: string | undefined, options: ExportOptions & { json?: boolean }) => {
      const { exportRelease } = await import('../../commands/export.js');
      const { renderExport } = await import('../../publish/report/terminal/export.js');
      printAnswer(
        await exportRelease({ ...options, subject, signal: abortOnInterrupt() }),
        options,
        renderExport,
      );
    });
}
