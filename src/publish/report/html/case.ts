import type { SignedVerdict } from '../../../core/assessment.js';
import { BUILT_IN_SHOWS } from '../built-ins.js';
import {
  baselineOf,
  cellOf,
  type CitedClaim,
  describeCells,
  statusAboveFaults,
  tellingResult,
  trialsOf,
  untestedOf,
} from '../claims.js';
import { type Markup, markup } from '../markup.js';
import type { ReportView } from '../view.js';
import { describeWaiver, LAYERS } from '../wording.js';
import { bullets, mark, time } from './parts.js';
import { record } from './record.js';

/** One case in every cell of the matrix, its worst claim first. */
export interface CaseRow {
  worst: CitedClaim;
  claims: readonly CitedClaim[];
  reviews: readonly SignedVerdict[];
}

/** What opens below a row of the matrix. */
export function caseBody({ worst, claims, reviews }: CaseRow, view: ReportView): Markup {
  return markup`<div class="case-body">
    <div class="bounds">
    <div><p class="label">What it shows</p>${shown(worst, claims)}</div>
    <div><p class="label">What it leaves untested</p>${bullets(untestedOf(claims))}</div>
    </div>
    ${reviews.map(review)}
    ${claims.map((claim) => evidence(claim, view, claim === worst))}
    </div>`;
}

function shown({ id, layer }: CitedClaim, claims: readonly CitedClaim[]): Markup {
  const verified = claims.filter(({ status }) => status === 'verified');
  if (verified.length === 0) return markup`<p>Nothing yet: this case is not verified anywhere.</p>`;
  const builtIn = BUILT_IN_SHOWS.get(id);
  if (builtIn) return markup`<p>${builtIn}${layer === 'host' && ` On ${describeCells(verified)}.`}</p>`;
  const expected = verified.flatMap((claim) => claim.results.at(-1)?.predicate.expected_observation ?? []);
  return markup`<p>On ${describeCells(verified)}:</p>${bullets(expected.length > 0 ? [...new Set(expected)] : [LAYERS[layer].shows])}`;
}

function review({ signer, predicate: { passed, reason, date, self_claimed: own } }: SignedVerdict): Markup {
  return markup`<div class="callout ${passed ? 'verified' : 'failed'}">
    <b>${own ? 'Self-claimed' : 'Reviewed'}: ${passed ? 'pass' : 'fail'}.</b> ${reason}
    <p class="quiet">${time(date)}, by <code>${signer}</code></p></div>`;
}

function evidence(claim: CitedClaim, view: ReportView, isWorst: boolean): Markup {
  const telling = tellingResult(claim);
  const reason = statusAboveFaults(claim);
  const [trials, baseline] = [trialsOf([claim]), baselineOf([claim])];
  const waivers = claim.waivers.map(
    (waiver) =>
      markup`<p class="callout waived"><b>Waived</b> (${describeWaiver(waiver)}): ${waiver.reason}</p>`,
  );
  return markup`<div class="claim">
    <h4>${cellOf(claim).join(' · ')} ${mark(claim.status)}</h4>
    <p class="quiet">${claim.status !== 'verified' && reason !== claim.status && markup`${reason}<br>`}
    ${trials && `Trials passed: ${trials}.`} ${baseline && `Without the release: ${baseline}.`}</p>
    ${waivers}
    ${[...claim.results, ...claim.baseline].map((result) => record(result, view, { open: isWorst && result === telling }))}
    </div>`;
}
