import type { Status } from '../../core/assessment.js';
import { releaseLabel } from '../../core/subject.js';
import { headlineOf } from './headline.js';
import { markup } from './markup.js';
import { plainLine } from './plain-text.js';
import type { ReportView } from './view.js';

const COLOURS: Readonly<Record<Status, string>> = {
  verified: '#1a7f4b',
  failed: '#c4302b',
  partial: '#9a6700',
  waived: '#7150b8',
  unverified: '#656d76',
};
const NEUTRAL = '#24292f';
const PADDING = 7;

/** The verdict, then each layer with its status in words, so that colour is never the only sign. */
export function renderBadge(view: ReportView): string {
  const { tone, title } = headlineOf(view);
  // Green is for proof: under a closed or advisory gate even a verified layer goes without it.
  const proves = view.assessment.ok && !view.trust.advisory;
  const verdict = view.trust.advisory && !view.assessment.ok ? `${title} (advisory)` : title;
  const segments = [
    { text: verdict.toLowerCase(), colour: COLOURS[tone] },
    ...view.assessment.layers.map(({ layer, status }) => ({
      text: `${layer} ${status}`,
      colour: status === 'verified' && !proves ? NEUTRAL : COLOURS[status],
    })),
  ];
  let width = 0;
  const shapes = segments.map(({ text, colour }) => {
    const [left, length] = [width, widthOf(text)];
    width += length + 2 * PADDING + 1;
    return markup`<rect x="${left}" width="${length + 2 * PADDING}" height="20" fill="${colour}"/>
      <text x="${left + PADDING}" y="14" textLength="${length}" fill="#fff">${text}</text>\n`;
  });
  const label = plainLine(`${releaseLabel(view.release)}: ${segments.map(({ text }) => text).join(', ')}`);
  return markup`<svg xmlns="http://www.w3.org/2000/svg" width="${width - 1}" height="20" role="img" aria-label="${label}">
    <title>${label}</title>
    <clipPath id="round"><rect width="${width - 1}" height="20" rx="3"/></clipPath>
    <g clip-path="url(#round)" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
    ${shapes}</g>
    </svg>\n`.source;
}

/** Close to the width in 11px Verdana; `textLength` takes up the difference. */
function widthOf(text: string): number {
  const narrow = text.match(/[ fijlrt()]/g)?.length ?? 0;
  return Math.round(narrow * 3.9 + (text.length - narrow) * 6.7);
}
