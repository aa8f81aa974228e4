import { messageOf } from '../core/errors.js';
import type { Matcher } from '../core/generated/types.js';
import { validatorFor } from '../core/validators.js';
import type { Clean } from './excerpt.js';
import type { Expectation, SeenSnapshot } from './expectation.js';
import { expectJson, expectSchema } from './json-expectations.js';
import { compileSchema } from './json-schema.js';
import { markdownExpectations } from './markdown-expectations.js';
import { compilePattern, matchesAnyText } from './pattern.js';
import { expectSnapshot, type Snapshots } from './snapshot.js';
import { expectMaxLines, asList, textExpectations, withLf } from './text-expectations.js';
import type { Violation } from './text/violation.js';

/** One thing that was expected of a text, beside what was seen. */
export interface Match {
  key: Expectation['key'];
  expected: string;
  observed: string;
  ok: boolean;
  snapshot?: SeenSnapshot;
}

const unmasked: Clean = (text) => text;

/**
 * Matches the raw text, and quotes only what `clean` makes of it.
 * Throws a ProofError when a pattern does not finish.
 */
export function matchText(
  matcher: Matcher,
  text: string,
  clean: Clean = unmasked,
  snapshots: Snapshots = {},
): Match[] {
  const sample = { raw: withLf(text), shown: withLf(clean(text)) };
  return expectationsOf(matcher, clean, snapshots).map((expectation) => {
    const { ok, observed, snapshot } = expectation.test(sample);
    return {
      key: expectation.key,
      expected: expectation.expected,
      observed,
      ok,
      ...(snapshot && { snapshot }),
    };
  });
}

/** Every way in which a text breaks a matcher. Outside the text checks, a violation's kind is the matcher's key. */
export function violationsOf(matcher: Matcher, text: string): Violation[] {
  const raw = withLf(text);
  return expectationsOf(matcher, unmasked).flatMap((expectation) => {
    const { ok, observed, violations } = expectation.test({ raw, shown: raw });
    if (ok) return [];
    return (
      violations ?? {
        kind: expectation.key,
        message: `expected ${expectation.expected}; observed ${observed}`,
      }
    );
  });
}

/** The `expected` of each row that `matchText` would give. */
export function describeMatcher(matcher: Matcher, clean: Clean = unmasked): string[] {
  return expectationsOf(matcher, clean).map(({ expected }) => expected);
}

/** `expect.structured` is a matcher where it reads as one, and otherwise the JSON that the value must include. */
export function structuredMatcher(written: object): Matcher {
  return validatorFor('matcher')(written) ? written : { json: written };
}

/** Why a matcher that meets its schema is still of no use, if so. */
export function matcherFault(matcher: Matcher): string | undefined {
  for (const source of asList(matcher.matches)) {
    const fault = faultOf(() => compilePattern(source));
    if (fault) return `the pattern /${source}/ does not compile: ${fault.replace(/^.*: /s, '')}`;
    if (matchesAnyText(source)) return `the pattern /${source}/ matches any text, so it cannot fail`;
  }
  const { schema } = matcher;
  const fault = schema && faultOf(() => compileSchema(schema));
  if (fault) return `the JSON Schema does not compile: ${fault.replace(/^strict mode: /, '')}`;
  return describeMatcher(matcher).length === 0 ? 'the matcher expects nothing, so it cannot fail' : undefined;
}

function expectationsOf(matcher: Matcher, clean: Clean, snapshots: Snapshots = {}): Expectation[] {
  return [
    ...textExpectations(matcher, clean),
    ...(matcher.json === undefined ? [] : [expectJson(matcher.json, clean)]),
    ...(matcher.schema === undefined ? [] : [expectSchema(matcher.schema, clean)]),
    ...(matcher.snapshot === undefined ? [] : [expectSnapshot(matcher.snapshot, snapshots)]),
    ...(matcher.max_lines === undefined ? [] : [expectMaxLines(matcher.max_lines)]),
    ...markdownExpectations(matcher, clean),
  ];
}

function faultOf(compile: () => unknown): string | undefined {
  try {
    compile();
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}
