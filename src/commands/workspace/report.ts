import type { ReportAnswer, ReportFormat } from '../../publish/answers/report.js';
import type { WorkspaceAnswer } from '../../publish/answers/workspace.js';
import { renderAnnotations } from '../../publish/report/annotations.js';
import { renderWorkspaceHtml } from '../../publish/report/html/workspace.js';
import { renderWorkspaceJunit } from '../../publish/report/junit.js';
import { renderWorkspaceMarkdown } from '../../publish/report/markdown-workspace.js';
import { renderWorkspaceTap } from '../../publish/report/tap.js';
import { type MemberReport, memberReport, workspaceHeadline } from '../../publish/report/workspace.js';
import { report as reportOne, type ReportOptions } from '../report.js';
import { outputOf, saveReport, viewOf, withText } from '../shared/render-report.js';
import { forEachMember, forOneOrMany } from './each.js';
import { withMembers } from './members.js';

/** `text` is the one report on all members. Each of `packages` has the report that it would get alone. */
export type WorkspaceReportAnswer = WorkspaceAnswer<ReportAnswer> & Omit<ReportAnswer, 'subject'>;

const RENDERERS: Readonly<Record<ReportFormat, (members: readonly MemberReport[]) => string>> = {
  md: renderWorkspaceMarkdown,
  html: renderWorkspaceHtml,
  junit: renderWorkspaceJunit,
  tap: renderWorkspaceTap,
  github: (members) =>
    members
      .map((member) =>
        member.view
          ? renderAnnotations(member.view, member.folder)
          : '::error::A package could not be assessed.\n',
      )
      .join(''),
};

/** Renders what the gate decides about a release, or about the members of a workspace, whatever the verdict is. */
export const report = forOneOrMany((options: ReportOptions) => reportOne(options), reportMembers);

async function reportMembers(options: ReportOptions): Promise<WorkspaceReportAnswer> {
  const { format, out } = outputOf(options);
  const viewed = await withMembers(options, { scripts: false }, (members) =>
    forEachMember(members, options.signal, (member) => viewOf(member.options)),
  );
  const members = viewed.packages.map(memberReport);
  const text = RENDERERS[format](members);
  options.signal?.throwIfAborted();
  await saveReport(out, text);
  const packages = viewed.packages.map((item) => ('view' in item ? withText(item, format, out) : item));
  return { ...viewed, packages, format, verdict: workspaceHeadline(members).title, out, text };
}
