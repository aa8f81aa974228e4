import { count } from '../../../core/text.js';
import { type Markup, markup } from '../markup.js';
import { claimsInBrief, type MemberReport, workspaceHeadline, workspaceTitle } from '../workspace.js';
import { contentOf, pageOf } from './page.js';
import { icon, mark, section, table } from './parts.js';

/** A table of the members, and below it each one's own report, folded unless it needs attention. It has no script. */
export function renderWorkspaceHtml(members: readonly MemberReport[]): string {
  const { tone, title, summary } = workspaceHeadline(members);
  const rows = members.map((member, index) => [
    member.view ? markup`<a href="#p${index}">${member.label}</a>` : member.label,
    mark(member.headline.tone, member.headline.title),
    claimsInBrief(member),
  ]);
  return pageOf(
    workspaceTitle(members),
    markup`<header class="banner ${tone}"><div class="page">
    <p class="masthead"><b>proofledger</b> <span>release evidence</span></p>
    <h1><span class="verdict">${icon(tone)}${title}</span> <span class="release">${count(members.length, 'package')}</span></h1>
    <p class="summary">${summary}</p>
    </div></header>
    <main>
    <div class="page sections">${section('packages', 'Packages', table(['Package', 'Verdict', 'Claims'], rows))}</div>
    ${members.map((member, index) => memberPart(member, `p${index}`))}
    </main>`,
  );
}

function memberPart({ label, headline, view }: MemberReport, id: string): Markup | undefined {
  if (!view) return undefined;
  const { banner, sections } = contentOf(view);
  const { source } = markup`${banner}<div class="page sections">${sections}</div>`;
  // Ids are unique on a page. Anyone's own words have their quotes and brackets escaped, so only our markup matches.
  const own = source.replaceAll(/(?<=\s(?:id="|href="#))(?!icon-)/g, `${id}-`);
  return markup`<details class="member" id="${id}" ${headline.tone !== 'verified' && markup`open`}>
    <summary class="page">${mark(headline.tone, headline.title)} <b>${label}</b></summary>
    ${{ source: own }}</details>\n`;
}
