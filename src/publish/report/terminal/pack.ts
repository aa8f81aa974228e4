import type { PackAnswer } from '../../answers/release.js';
import { releaseLabel } from '../../../core/subject.js';
import { count, listSome, printable } from '../../../core/text.js';
import type { Style } from './style.js';

export function renderPack(answer: PackAnswer, style: Style): string[] {
  const { subject, out, sha256, files, left_out: leftOut, warnings } = answer;
  const row = (label: string, value: string): string => `  ${style.dim(label.padEnd(9))}${printable(value)}`;
  return [
    `Packed ${style.bold(printable(releaseLabel(subject)))}, ${count(files, 'file')}`,
    row('archive', out),
    row('sha256', sha256),
    row('digest', subject.digest),
    ...(subject.commit
      ? [row('commit', `${subject.commit}${subject.dirty ? ', with uncommitted changes' : ''}`)]
      : []),
    ...(leftOut.length > 0 ? [row('left out', listSome(leftOut, 8))] : []),
    ...warnings.flatMap(({ message, fix }) => [
      `${style.yellow('warning:')} ${printable(message)}`,
      `  ${fix}`,
    ]),
  ];
}
