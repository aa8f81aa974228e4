import { type Command, Option } from 'commander';
import { REPORT_FORMATS, type ReportAnswer } from '../../publish/answers/report.js';
import { printable } from '../../core/text.js';
import type { ReportOptions } from '../../commands/report.js';
import { withGateFlags, subjectArgument } from '../flags.js';
import { abortOnInterrupt } from '../interrupt.js';
import { printAnswer } from '../print.js';

const HELP = `
It exits 0 once the report is written, whatever the report says. Use gate to stop a pipeline.

  proofledger report --format html --out ../report.html
  proofledger report release.tgz --format md >> "$GITHUB_STEP_SUMMARY"`;

export function declareReport(program: Command): void {
  withGateFlags(program.command('report'))
    .description("render the gate's decision as Markdown, a page, JUnit or TAP")
    .addArgument(subjectArgument())
    .addOption(new Option('--format <FORMAT>', "default: by --out's ending, else md").choices(REPORT_FORMATS))
    .option('--out <FILE>', 'write it there, and not to stdout')
    .addHelpText('after', HELP)
    .action(async (subject: string | undefined, options: ReportOptions & { json?: boolean }) => {
      const signal = abortOnInterrupt();
      const { report } = await import('../../commands/report.js');
      printAnswer(await report({ ...options, subject, signal }), options, renderReport);
    });
}

function renderReport({ out, verdict, text }: ReportAnswer): string[] {
  return [out === null ? text.replace(/\n$/, '') : `Wrote ${printable(out)}: ${verdict}.`];
}
