import type { LintAnswer } from '../../answers/report.js';
import { count, printable } from '../../../core/text.js';
import type { Style } from './style.js';

export function renderLint({ ok, files }: LintAnswer, style: Style): string[] {
  if (ok) return [style.green(`${count(files.length, 'file')} checked, no violations`)];
  const faults = files.flatMap(({ file, violations }) =>
    violations.map(
      ({ kind, message, line }) =>
        `${printable(file)}${line ? `:${line}` : ''}: ${style.red(kind)}: ${printable(message)}`,
    ),
  );
  const failed = files.filter((file) => !file.ok).length;
  return [
    ...faults,
    '',
    `${count(faults.length, 'violation')} in ${failed} of ${count(files.length, 'file')}`,
  ];
}
