import type { Status } from '../../core/assessment.js';
import { count } from '../../core/text.js';
import { tally } from './claims.js';
import type { ReportView } from './view.js';
import { describeOmitted } from './wording.js';

/** What every format says first. */
export interface Headline {
  /** The status whose colour and mark it takes. It is `verified` only if every claim is. */
  tone: Status;
  title: string;
  summary: string;
}

export function headlineOf(view: ReportView): Headline {
  return { ...verdictOf(view), summary: summarize(view) };
}

function verdictOf({
  assessment: { ok, claims, layers },
  omitted,
  trust,
}: ReportView): Omit<Headline, 'summary'> {
  const has = (wanted: Status): boolean => claims.some(({ status }) => status === wanted);
  if (has('failed')) return { tone: 'failed', title: 'Failed' };
  if (!ok) return { tone: 'failed', title: 'Not proved' };
  if (trust.advisory) return { tone: 'unverified', title: 'Advisory only' };
  if (has('partial') || has('unverified') || describeOmitted(omitted))
    return { tone: 'partial', title: 'Partly proved' };
  if (has('waived')) return { tone: 'waived', title: 'Accepted with waivers' };
  // If a layer has no cases, the title names the layers that do.
  const proved = layers.filter(({ status }) => status === 'verified').map(({ layer }) => layer);
  const scope = proved.length < layers.length ? ` for ${proved.join(' and ')}` : '';
  return { tone: 'verified', title: `Proved${scope}` };
}

function summarize({
  assessment: { ok, claims, layers, unmet, history },
  omitted,
  trust,
}: ReportView): string {
  const empty = layers.filter((layer) => layer.claims === 0).map(({ layer }) => layer);
  return [
    ok ? 'The gate is open.' : 'The gate is closed.',
    claims.length === 0 ? 'There are no claims.' : `Claims: ${tally(claims)}.`,
    unmet.length > 0 && `${count(unmet.length, 'requirement is', 'requirements are')} not met.`,
    describeOmitted(omitted),
    history.length > 0 &&
      `${count(history.length, 'earlier failure is', 'earlier failures are')} on the record.`,
    ...empty.map((layer) => `The ${layer} layer has no cases, so it is unverified.`),
    trust.advisory && 'The gate was advisory: it accepted any signer, so this is no proof for a release.',
  ]
    .filter(Boolean)
    .join(' ');
}
