import { renderMarkdown } from './markdown.js';
import { row, table, text } from './markdown-syntax.js';
import { markup } from './markup.js';
import { plainLine } from './plain-text.js';
import { claimsInBrief, type MemberReport, workspaceHeadline, workspaceTitle } from './workspace.js';

/** A table of the members, and below it each one's own report, folded unless it needs attention. */
export function renderWorkspaceMarkdown(members: readonly MemberReport[]): string {
  const { summary } = workspaceHeadline(members);
  const rows = members.map((member) =>
    row([text(member.label), member.headline.title, text(claimsInBrief(member))]),
  );
  const parts = members.flatMap(({ label, headline, view }) =>
    view
      ? [
          `<details${headline.tone === 'verified' ? '' : ' open'}><summary>${headline.title}: ${markup`${plainLine(label)}`.source}</summary>`,
          renderMarkdown(view).trimEnd(),
          '</details>',
        ]
      : [],
  );
  const blocks = [
    `# ${workspaceTitle(members)}`,
    summary,
    table(['Package', 'Verdict', 'Claims'], rows),
    ...parts,
  ];
  return `${blocks.join('\n\n')}\n`;
}
