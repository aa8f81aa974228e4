import type { MemberError, RootNotice, WorkspaceAnswer } from '../publish/answers/workspace.js';
import { type MemberView, renderMembers } from '../publish/report/terminal/workspace.js';
import { plainLine } from '../publish/report/plain-text.js';
import { printAnswer } from './print.js';

/** Prints the answer of a command that takes `--workspaces`, whether or not it was given. */
export function printOneOrMany<One extends { subject: MemberError['subject'] }>(
  answer: (One & RootNotice) | WorkspaceAnswer<One>,
  options: { json?: boolean },
  view: MemberView<One>,
): void {
  printAnswer(answer, options, (_, style) => {
    if ('packages' in answer) return renderMembers(answer, view, style);
    return [
      ...(answer.notice ? [style.yellow(plainLine(answer.notice)), ''] : []),
      ...view.render(answer, style),
    ];
  });
}
