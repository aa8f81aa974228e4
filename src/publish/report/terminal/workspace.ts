import { releaseLabel } from '../../../core/subject.js';
import { count } from '../../../core/text.js';
import { isMemberError, type MemberError, type WorkspaceAnswer } from '../../answers/workspace.js';
import { plainLine, plainText } from '../plain-text.js';
import type { Style } from './style.js';

type Answer = { subject: MemberError['subject']; ok?: boolean };

export interface MemberView<One> {
  render: (answer: One, style: Style) => readonly string[];
  /** What is said of it among many, where that is less. */
  brief?: (answer: One, style: Style) => readonly string[];
  /** Its outcome in a word or two, such as `open`. */
  outcome: (answer: One) => string;
  /** The last line, when all is well. */
  next?: string;
}

/** Each member's own lines, and then one line for each. */
export function renderMembers<One extends Answer>(
  { ok, packages }: WorkspaceAnswer<One>,
  view: MemberView<One>,
  style: Style,
): string[] {
  const details = packages.map((item) =>
    isMemberError(item) ? renderError(item, style) : (view.brief ?? view.render)(item, style),
  );
  const words = packages.map((item) => (isMemberError(item) ? 'error' : view.outcome(item)));
  const width = Math.max(...words.map(({ length }) => length));
  const tally = [...new Set(words)].map((word) => `${words.filter((each) => each === word).length} ${word}`);
  return [
    ...details.flatMap((lines) => (lines.length > 0 ? [...lines, ''] : [])),
    style.bold('Workspace'),
    ...packages.map(
      (item, index) =>
        `  ${(item.ok === false ? style.red : style.green)(words[index]?.padEnd(width) ?? '')}  ${plainLine(releaseLabel(item.subject))}`,
    ),
    '',
    style.bold((ok ? style.green : style.red)(`${count(packages.length, 'package')}: ${tally.join(', ')}.`)),
    ...(ok && view.next ? [style.dim(view.next)] : []),
  ];
}

function renderError({ subject, error }: MemberError, style: Style): string[] {
  return [
    style.bold(plainLine(releaseLabel(subject))),
    `${style.red('error:')} ${plainText(error.message)}`,
    plainLine(error.next),
  ];
}
