import { releaseLabel } from '../../core/subject.js';
import { citedClaims, claimLabel, statusAndReason } from '../claims.js';
import { headlineOf } from '../headline.js';
import { markup } from '../markup.js';
import type { ReportView } from '../view.js';

export function renderHtml(view: ReportView): string {
  const { title, summary } = headlineOf(view);
  const heading = `${title}: ${releaseLabel(view.release)}`;
  return markup`<!doctype html>
    <html lang="en"><meta charset="utf-8"><title>${heading}</title>
    <h1>${heading}</h1><p>${summary}</p>
    <ul>${citedClaims(view).map((claim) => markup`<li>${claimLabel(claim)}: ${statusAndReason(claim)}</li>`)}</ul>
    </html>\n`.source;
}
