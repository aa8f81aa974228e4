import type { MergeAnswer, MergedSource } from '../../answers/ledger.js';
import { count } from '../../../core/text.js';
import { plainLine } from '../plain-text.js';
import { renderLedgerFindings } from './ledger-findings.js';
import type { Style } from './style.js';

export function renderMerge({ ok, ledger, trust, sources }: MergeAnswer, style: Style): string[] {
  const added = sources.reduce((sum, source) => sum + source.added, 0);
  return [
    ...sources.flatMap((source) => [
      `${plainLine(source.source)}: ${stateOf(source, ok, style)}`,
      ...renderLedgerFindings(source.findings, style),
    ]),
    ok
      ? `Merged ${count(added, 'record')} into ${plainLine(ledger)}. Trust came from ${trust.source}.`
      : style.red('Nothing was merged.'),
  ];
}

function stateOf({ intact, trusted, size, added }: MergedSource, merged: boolean, style: Style): string {
  if (!intact) return style.red('damaged');
  if (!trusted) return style.red('intact, but not trusted');
  return merged ? `${count(size, 'record')}, ${added} new here` : 'intact and trusted';
}
