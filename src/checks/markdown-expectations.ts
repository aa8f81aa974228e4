import type { Matcher, StructureRules, ThreeSegmentRules } from '../core/generated/types.js';
import { listSome } from '../core/text.js';
import type { Clean } from './excerpt.js';
import type { Expectation } from './expectation.js';
import { checkStructure } from './text/structure.js';
import { checkThreeSegmentContract, DEFAULT_HEADINGS } from './text/three-segment.js';
import type { CheckResult } from './text/violation.js';

type FoldCase = (text: string) => string;

/** The text checks as matchers. Their messages quote the rules and never the text. */
export function markdownExpectations(matcher: Matcher, clean: Clean): Expectation[] {
  const fold: FoldCase = (text) => (matcher.ignore_case ? text.toLowerCase() : text);
  const checks = [
    ...(matcher.structure ? structureChecks(matcher.structure, fold) : []),
    ...(matcher.three_segment ? [threeSegmentCheck(matcher.three_segment, fold)] : []),
  ];
  return checks.map(({ key, expected, whenPassed, check }) => ({
    key,
    expected: clean(expected),
    test({ raw }) {
      const { ok, violations } = check(fold(raw));
      const faults = violations.map(
        ({ kind, message, line }) => `${kind}: ${message}${line ? ` (line ${line})` : ''}`,
      );
      return { ok, observed: ok ? whenPassed : clean(faults.join('; ')), violations };
    },
  }));
}

interface MarkdownCheck extends Pick<Expectation, 'key' | 'expected'> {
  /** What was observed, when it passes. */
  whenPassed: string;
  check: (text: string) => CheckResult;
}

function structureChecks(rules: StructureRules, fold: FoldCase): MarkdownCheck[] {
  const { required_sections = [], required_phrases = [], forbidden_phrases = [], max_bytes } = rules;
  const wanted = [
    required_sections.length > 0 && `the sections ${quoted(required_sections)}`,
    required_phrases.length > 0 && `the phrases ${quoted(required_phrases)}`,
    forbidden_phrases.length > 0 && `none of ${quoted(forbidden_phrases)}`,
    max_bytes !== undefined && `at most ${max_bytes} bytes`,
  ].filter(Boolean);
  if (wanted.length === 0) return [];
  const options = {
    requiredSections: required_sections.map(fold),
    requiredPhrases: required_phrases.map(fold),
    forbiddenPhrases: forbidden_phrases.map(fold),
    maxBytes: max_bytes,
  };
  return [
    {
      key: 'structure',
      expected: `to have ${wanted.join('; ')}`,
      whenPassed: 'that structure',
      check: (text) => checkStructure(text, options),
    },
  ];
}

function threeSegmentCheck(rules: ThreeSegmentRules, fold: FoldCase): MarkdownCheck {
  const { opening_heading = DEFAULT_HEADINGS.opening, closing_heading = DEFAULT_HEADINGS.closing } = rules;
  const options = {
    openingHeading: fold(opening_heading),
    maxOpeningBytes: rules.max_opening_bytes,
    openingMustAppearWithin: rules.opening_must_appear_within,
    closingHeading: fold(closing_heading),
    maxClosingBytes: rules.max_closing_bytes,
    closingMustAppearAfter: rules.closing_must_appear_after,
  };
  return {
    key: 'three_segment',
    expected: `to open with "${opening_heading}", have a body and close with "${closing_heading}"`,
    whenPassed: 'the three segments',
    check: (text) => checkThreeSegmentContract(text, options),
  };
}

function quoted(phrases: readonly string[]): string {
  return listSome(
    phrases.map((phrase) => JSON.stringify(phrase)),
    8,
  );
}
