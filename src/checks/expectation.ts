import type { Matcher } from '../core/generated/types.js';
import type { Clean } from './excerpt.js';

/** A text under test. Expectations are decided on `raw`, and quote only from `shown`. */
export interface Sample {
  raw: string;
  shown: string;
  clean: Clean;
}

/** One thing that a matcher expects: in words, and as a test. */
export interface Expectation {
  key: Exclude<keyof Matcher, 'ignore_case'>;
  expected: string;
  test(sample: Sample): { ok: boolean; observed: string };
}
