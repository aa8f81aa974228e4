import type { LogAnswer, LoggedRecord } from '../../answers/ledger.js';
import { shortDigest } from '../../../core/digest.js';
import { count } from '../../../core/text.js';
import { plainLine } from '../plain-text.js';
import type { Style } from './style.js';

export function* renderLog({ records, size, ok }: LogAnswer, style: Style): Generator<string> {
  if (records.length === 0 && ok) {
    yield size === 0 ? 'There is no ledger yet.' : `None of the ledger's ${count(size, 'record')} matches.`;
  }
  const width = String(records.at(-1)?.index).length;
  const typeWidth = records.reduce((widest, { type }) => Math.max(widest, Math.min(type.length, 12)), 8);
  for (const record of records) {
    const { index, id, type, predicate } = record;
    const date =
      typeof predicate['date'] === 'string'
        ? plainLine(predicate['date']).slice(0, 19).replace('T', ' ')
        : '';
    const columns = [
      String(index).padStart(width),
      style.cyan(shortDigest(id)),
      style.dim(date.padEnd(19)),
      plainLine(type).padEnd(typeWidth),
    ];
    yield [...columns, paintOutcome(plainLine(record.summary), style), ...remarksOn(record, style)].join(
      '  ',
    );
  }
}

export function paintOutcome(summary: string, style: Style): string {
  const paints = { pass: style.green, fail: style.red, partial: style.yellow };
  return summary.replace(/^(pass|fail|partial)(?= )/, (word) => paints[word as keyof typeof paints](word));
}

function remarksOn({ interrupted, merged, trusted }: LoggedRecord, style: Style): string[] {
  return [
    ...(interrupted
      ? [style.yellow(`[interrupted: ${interrupted.recorded} of ${interrupted.planned} recorded]`)]
      : []),
    ...(merged ? [style.dim('[merged]')] : []),
    ...(trusted ? [] : [style.yellow('[untrusted]')]),
  ];
}
