import type { AssessOptions } from '../core/options.js';
import type { ReportAnswer, ReportFormat } from '../publish/answers/report.js';
import { outputOf, saveReport, viewOf, withText } from './shared/render-report.js';

export interface ReportOptions extends AssessOptions {
  /** Default: by the ending of `out`, else `md`. */
  format?: ReportFormat;
  /** A file to write the report to. */
  out?: string;
}

/** Renders what the gate decides about a release. It runs no case, and resolves whatever the verdict is. */
export async function report(options: ReportOptions = {}): Promise<ReportAnswer> {
  const { format, out } = outputOf(options);
  const answer = withText(await viewOf(options), format, out);
  await saveReport(out, answer.text);
  return answer;
}
