import type { Matcher } from '../core/generated/types.js';
import type { Violation } from './text/violation.js';

/** A text under test. Expectations are decided on `raw`, and quote only from `shown`. */
export interface Sample {
  raw: string;
  shown: string;
}

/** What a snapshot file would have to hold for its check to pass. */
export interface SeenSnapshot {
  name: string;
  text: string;
}

/** One thing that a matcher expects: in words, and as a test. */
export interface Expectation {
  key: Exclude<keyof Matcher, 'ignore_case'>;
  expected: string;
  /** `violations` is for a test that can say more than `observed` does: which faults, and on which lines. */
  test(sample: Sample): { ok: boolean; observed: string; violations?: Violation[]; snapshot?: SeenSnapshot };
}
