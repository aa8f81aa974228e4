import type { Cost } from './bench.js';

export interface Row {
  work: string;
  ours: number;
  beside: string;
  theirs: number;
  /** Default: milliseconds. */
  unit?: 'MB';
  /** The highest ratio that meets the target. A row without one is only shown. */
  most?: number;
}

export const HEADER =
  '| Work | proofledger | Beside | Its figure | Ratio | Target |\n|---|--:|---|--:|--:|---|';

export const amount = (number: number): string => number.toLocaleString('en-US');

export const isMissed = ({ ours, theirs, most = Infinity }: Row): boolean => !(ours / theirs <= most);

export function formatRow(row: Row): string {
  const { work, ours, beside, theirs, unit, most } = row;
  const figure = (value: number): string => (unit ? `${value.toFixed(0)} ${unit}` : duration(value));
  const target = most === undefined ? '' : `${most} or less: ${isMissed(row) ? '**missed**' : 'met'}`;
  return `| ${[work, figure(ours), beside, figure(theirs), digits(ours / theirs, 2), target].join(' | ')} |`;
}

/** Time and memory may grow no faster than the job. */
export function growthRows(work: string, whole: Cost, tenth: Cost): Row[] {
  return [
    { work, ours: whole.ms, beside: 'A tenth of it', theirs: tenth.ms, most: 10 },
    {
      work: 'Its peak memory',
      ours: whole.megabytes,
      beside: 'A tenth of it',
      theirs: tenth.megabytes,
      unit: 'MB',
      most: 10,
    },
  ];
}

function duration(ms: number): string {
  return ms < 1000 ? `${digits(ms, 3)} ms` : `${digits(ms / 1000, 3)} s`;
}

function digits(value: number, count: number): string {
  return value.toLocaleString('en-US', { minimumSignificantDigits: count, maximumSignificantDigits: count });
}
