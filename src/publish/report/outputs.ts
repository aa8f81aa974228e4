import type { Result } from '../../core/generated/types.js';
import type { ReportView } from './view.js';

export interface ShownOutput {
  name: string;
  /** Why the text is not all that was printed. */
  note?: string;
  text?: string;
}

const ABSENT = {
  withheld: 'withheld: it was removed from the ledger, and the removal is on the record',
  missing: 'missing from the ledger',
  edited: 'not shown: its evidence file no longer matches the record',
} as const;

/** What a result's command printed. Empty streams are left out. */
export function outputsOf(
  { observed_evidence: seen, evidence }: Result,
  { outputs }: ReportView,
): ShownOutput[] {
  return seen.output
    .filter(({ bytes }) => bytes > 0)
    .map(({ name, bytes, cut }) => {
      const stored = outputs.get(evidence?.[name] ?? '') ?? { absent: 'missing' };
      if ('absent' in stored) return { name, note: ABSENT[stored.absent] };
      return { name, text: stored.text, note: cut ? `the start and end of ${bytes} bytes` : undefined };
    });
}
