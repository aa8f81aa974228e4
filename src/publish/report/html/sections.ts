import { worstOf } from '../../../core/assessment.js';
import { shortDigest } from '../../../core/digest.js';
import { baselineOf, byDimension, type CitedClaim, tally, trialsOf } from '../claims.js';
import { type Content, type Markup, markup } from '../markup.js';
import type { ReportView } from '../view.js';
import {
  describeInterruption,
  describePolicy,
  describeWaiver,
  describePastFailure,
  whyUnused,
} from '../wording.js';
import { changeLists, piecesOf } from '../changes.js';
import { bullets, facts, mark, section, table, time } from './parts.js';
import { record } from './record.js';

export function dimensions(view: ReportView, claims: readonly CitedClaim[]): Content {
  const rows = byDimension(view, claims).map(([dimension, members]) => [
    markup`<code>${dimension}</code>`,
    mark(worstOf(members), tally(members) || 'no cases'),
    trialsOf(members) ?? 'none run',
    baselineOf(members) ?? 'not run',
  ]);
  if (rows.length === 0) return false;
  return section(
    'dimensions',
    'Dimensions',
    markup`<p class="quiet">Counts on these cases, in this setup. They are no success rate in general.</p>
    <div class="card">${table(['Dimension', 'Claims', 'Trials passed', 'Without the release'], rows)}</div>`,
  );
}

export function changes({ comparison }: ReportView): Content {
  if (!comparison) return false;
  const item = (line: string): Content =>
    piecesOf<Content>(line, String, (name) => markup`<code>${name}</code>`);
  const lists = changeLists(comparison).map(
    ([heading, lines]) => markup`<h3>${heading}</h3>${bullets(lines.map(item))}`,
  );
  return section('changes', 'What changed', markup`<p>${comparison.summary}</p>${lists}`);
}

export function waivers({ assessment }: ReportView): Content {
  const rows = assessment.waivers.map((waiver) => [
    markup`<code>${describeWaiver(waiver)}</code>`,
    waiver.reason,
    waiver.used ? mark('waived', 'in use') : whyUnused(waiver),
  ]);
  if (rows.length === 0) return false;
  return section(
    'waivers',
    'Waivers',
    markup`<p class="quiet">Known faults that the publisher chose to accept.</p>
    <div class="card">${table(['Covers', 'Reason', 'State'], rows)}</div>`,
  );
}

export function earlierFailures(view: ReportView): Content {
  const { assessment, results } = view;
  if (assessment.history.length === 0) return false;
  const byId = new Map(results.map((result) => [result.id, result]));
  const items = assessment.history.map(({ id, host, record: cited, date, ...failure }) => {
    const result = byId.get(cited);
    return markup`<li><p><code>${id}</code> on ${host} ${describePastFailure(failure)}.</p>
      ${result ? record(result, view, { open: false }) : markup`<p>${time(date)}, record ${shortDigest(cited)}</p>`}</li>`;
  });
  return section(
    'earlier-failures',
    'Earlier failures',
    markup`<p class="quiet">They no longer decide anything, and they stay on the record.</p>
    <ul class="card history">${items}</ul>`,
  );
}

export function interruptions({ interrupted }: ReportView): Content {
  const items = interrupted.map(
    (run) =>
      markup`Run <code>${shortDigest(run.run)}</code> of ${time(run.date)} ${describeInterruption(run)}.`,
  );
  return items.length > 0 && section('interrupted', 'Interrupted runs', bullets(items));
}

export function withheld(view: ReportView): Content {
  const items = view.withheld.map(
    ({ digest, reason }) => markup`<code>${shortDigest(digest)}</code>: ${reason}`,
  );
  return items.length > 0 && section('withheld', 'Withheld evidence', bullets(items));
}

export function policy(view: ReportView): Markup {
  return section('policy', 'What the gate required', facts(describePolicy(view)));
}
