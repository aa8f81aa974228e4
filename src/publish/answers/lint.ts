import type { CheckResult } from '../../checks/text/violation.js';

export interface LintAnswer {
  ok: boolean;
  files: (CheckResult & { file: string })[];
}
