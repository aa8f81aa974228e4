import { Option } from 'commander';
import type { ExportOptions } from '../../commands/export.js';
import { type Command, subjectArgument, withGateFlags } from '../flags.js';
import { abortOnInterrupt } from '../interrupt.js';
import { complain, printAnswer, printLine } from '../print.js';
import { printOneOrMany } from '../workspace.js';
import { REPORT_FORMATS, type ReportAnswer } from '../../publish/answers/report.js';
import type { ErrorFields } from '../../core/errors.js';
import { plainLine } from '../../publish/report/plain-text.js';
import { printable } from '../../core/text.js';
import type { ReportOptions } from '../../commands/report.js';

const EXPORT_HELP = `
An export holds the whole ledger, the subject's archive, its pages and a signed statement. A release that fails is
exported too, with exit 0, and says so first: ask \`gate\` whether to publish it.

  proofledger export --out ../proof.tgz
  proofledger export ../release.tgz --out results/1.0.0`;

export function declareExport(program: Command): void {
  program
    .command('export')
    .description('write the evidence to publish, as a folder or a .tgz')
    .addArgument(subjectArgument())
    .requiredOption('--out <PATH>', 'the folder or .tgz to write; for a workspace, a folder of .tgz files')
    .option('--sigstore', "also sign as the CI job's identity, which a public log then shows")
    .option('--fulcio-url <URL>', 'with --sigstore: another certificate authority than the public one')
    .option('--rekor-url <URL>', 'with --sigstore: another transparency log than the public one')
    .sharedFlags(
      'workspaces',
      'workspace',
      'host',
      'with',
      'previous',
      'trust',
      'as',
      'ledger',
      'config',
      'json',
    )
    .addHelpText('after', EXPORT_HELP)
    .action(async (subject: string | undefined, options: ExportOptions & { json?: boolean }) => {
      const { exportRelease } = await import('../../commands/workspace/export.js');
      const { renderExport } = await import('../../publish/report/terminal/export.js');
      printOneOrMany(await exportRelease({ ...options, subject, signal: abortOnInterrupt() }), options, {
        render: renderExport,
        outcome: ({ supported }) => (supported ? 'exported' : 'exported with a closed gate'),
      });
    });
}

const REPORT_HELP = `
It exits 0 once the report is written, whatever the report says. Use gate to stop a pipeline.

  proofledger report --format html --out ../report.html
  proofledger report release.tgz --format md >> "$GITHUB_STEP_SUMMARY"`;

export function declareReport(program: Command): void {
  withGateFlags(program.command('report'))
    .description("render the gate's decision as Markdown, a page, JUnit or TAP")
    .addArgument(subjectArgument())
    .addOption(
      new Option('--format <FORMAT>', 'what to write (default: by the ending of --out, else md)').choices(
        REPORT_FORMATS,
      ),
    )
    .option('--out <FILE>', 'write it there, and not to stdout')
    .sharedFlags('workspaces', 'workspace')
    .addHelpText('after', REPORT_HELP)
    .action(async (subject: string | undefined, options: ReportOptions & { json?: boolean }) => {
      const signal = abortOnInterrupt();
      const { report } = await import('../../commands/workspace/report.js');
      const answer = await report({ ...options, subject, signal });
      if (answer.notice) printLine(plainLine(answer.notice), process.stderr);
      // Annotations are our own orders to the CI system.
      if (answer.format === 'github' && answer.out === null && !options.json) {
        process.stdout.write(answer.text);
        if ('error' in answer && answer.error) complain(answer.error as ErrorFields);
      } else printAnswer(answer, options, renderReport);
    });
}

function renderReport({ out, verdict, text }: ReportAnswer): string[] {
  return [out === null ? text.replace(/\n$/, '') : `Wrote ${printable(out)}: ${verdict}.`];
}
