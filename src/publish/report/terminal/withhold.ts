import type { WithholdAnswer } from '../../answers/ledger.js';
import { shortDigest } from '../../../core/digest.js';
import { listSome } from '../../../core/text.js';
import { plainLine } from '../plain-text.js';
import type { Style } from './style.js';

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
