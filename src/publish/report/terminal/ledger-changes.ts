import type { MergeAnswer, MergedSource, WithholdAnswer } from '../../answers/ledger.js';
import { count, listSome } from '../../../core/text.js';
import { plainLine } from '../plain-text.js';
import { shortDigest } from '../../../core/digest.js';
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

export function renderWithhold({ digest, index, records }: WithholdAnswer, style: Style): string[] {
  const list = (some: typeof records): string =>
    listSome(some.map((record) => `the ${plainLine(record.label)} of record ${record.index}`));
  const quoting = records.filter(({ checked }) => checked);
  const file = `${shortDigest(digest)}${records.length > 0 ? `, ${list(records)}` : ''}`;
  return [
    index === null ? `Already withheld: ${file}.` : `Withheld ${file}. Record ${index} says why.`,
    ...(quoting.length > 0
      ? [
          style.yellow(
            `A signed check may quote part of ${list(quoting)}, and that stays. Look with \`proofledger show\`.`,
          ),
        ]
      : []),
    'Exports and copies that were made before still hold the file, so revoke what leaked.',
  ];
}
