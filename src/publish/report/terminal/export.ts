import type { ExportAnswer } from '../../answers/export.js';
import { shownPath } from '../../../core/folders.js';
import { releaseLabel } from '../../../core/subject.js';
import { count } from '../../../core/text.js';
import { plainLine } from '../plain-text.js';
import { renderWarnings } from './sections.js';
import type { Style } from './style.js';

export function renderExport(answer: ExportAnswer, style: Style): string[] {
  const { supported, title, summary, subject, out, signer, keyless, size, verify, warnings } = answer;
  return [
    style.bold(`${supported ? title : style.red(title)}: ${plainLine(releaseLabel(subject))}`),
    summary,
    ...(supported ? [] : ['`proofledger gate` says what keeps the gate closed.']),
    '',
    `Wrote ${plainLine(shownPath(process.cwd(), out))}, with all ${count(size, 'record')} of the ledger and the output that they kept.`,
    `Signed by ${signer}${keyless ? ", and by this job's Sigstore identity" : ''}. A reader checks it with:`,
    `  ${plainLine(verify)}`,
    ...renderWarnings(warnings, style),
  ];
}
