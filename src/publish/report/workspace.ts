// One report on all the members of a workspace. The formats that merge their tests have that code in their own files.
import { releaseLabel } from '../../core/subject.js';
import { count } from '../../core/text.js';
import type { MemberError } from '../answers/workspace.js';
import { tally } from './claims.js';
import { type Headline, headlineOf } from './headline.js';
import type { ReportView } from './view.js';

/** One member in the report: its view, or why it has none. */
export type MemberReport = { label: string; headline: Headline } & (
  { view: ReportView; folder: string } | { view?: undefined }
);

const WORST_TONE_FIRST = ['failed', 'unverified', 'partial', 'waived', 'verified'];

/** `folder` leads from the repository's root to the member. */
export function memberReport(item: { view: ReportView; folder: string } | MemberError): MemberReport {
  if ('view' in item)
    return { ...item, label: releaseLabel(item.view.release), headline: headlineOf(item.view) };
  // The error's message may name a path of this machine, and reports are published.
  const summary = `It could not be assessed (${item.error.code}). \`proofledger gate\` says why.`;
  return { label: releaseLabel(item.subject), headline: { tone: 'failed', title: 'Not proved', summary } };
}

/** The worst member gives the verdict. Of those that are proved, that is the one which is proved for the least. */
export function workspaceHeadline(members: readonly MemberReport[]): Headline {
  const rank = ({ tone, title }: Headline): number =>
    2 * WORST_TONE_FIRST.indexOf(tone) + Number(title === 'Not proved' || title === 'Proved');
  const worst = members.map(({ headline }) => headline).reduce((a, b) => (rank(b) < rank(a) ? b : a));
  const open = members.filter(({ view }) => view?.assessment.ok).length;
  return { ...worst, summary: `The gate is open for ${open} of ${count(members.length, 'package')}.` };
}

export function workspaceTitle(members: readonly MemberReport[]): string {
  return `${workspaceHeadline(members).title}: ${count(members.length, 'package')}`;
}

/** What the table at the top says of a member, beside its verdict. */
export function claimsInBrief({ view, headline }: MemberReport): string {
  return view ? tally(view.assessment.claims) : headline.summary;
}
