import type { CheckResult } from '../../checks/text/violation.js';
import type { Release } from '../../core/generated/types.js';
import type { RootNotice } from './workspace.js';

export const REPORT_FORMATS = ['md', 'html', 'junit', 'tap', 'github'] as const;

export type ReportFormat = (typeof REPORT_FORMATS)[number];

export interface ReportAnswer extends RootNotice {
  subject: Release;
  format: ReportFormat;
  /** The report's first words, such as `Proved` or `Failed`. */
  verdict: string;
  /** The absolute path of the file that was written, if one was. */
  out: string | null;
  text: string;
}

export interface LintAnswer {
  ok: boolean;
  files: (CheckResult & { file: string })[];
}
