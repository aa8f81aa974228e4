import type { ErrorFields } from '../core/errors.js';
import type { Result } from '../core/generated/types.js';
import { count } from '../core/text.js';

/** The error of a run in which the harness broke. */
export function harnessFault(results: readonly Result[]): ErrorFields | undefined {
  const broken = results.filter(({ reason }) => reason === 'harness');
  const { detail, next = '' } = broken[0]?.observed_evidence ?? {};
  if (detail === undefined) return undefined;
  return {
    code: 'harness',
    message: `the harness could not run ${count(broken.length, 'case')}: ${detail}`,
    next,
  };
}
