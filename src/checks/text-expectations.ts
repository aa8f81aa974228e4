import type { Matcher } from '../core/generated/types.js';
import { count } from '../core/text.js';
import {
  type Clean,
  countLines,
  excerpt,
  excerptAt,
  firstDifference,
  quote,
  withoutFinalNewline,
} from './excerpt.js';
import type { Expectation } from './expectation.js';
import { compilePattern, execPattern } from './pattern.js';

/** The offset of what is sought in a text, or -1. */
type Search = (text: string) => number;

/** The expectations on plain text, which `ignore_case` bears on. */
export function textExpectations(matcher: Matcher, clean: Clean): Expectation[] {
  const ignoreCase = matcher.ignore_case === true;
  const suffix = ignoreCase ? ', in any case' : '';
  const say = (phrase: string): string => quote(clean(withLf(phrase)));
  const seek = (phrases: string[]): Search => phraseSearch(phrases.map(withLf), ignoreCase);
  return [
    ...asList(matcher.equals).map((wanted) => expectEqual(withLf(wanted), ignoreCase, clean)),
    ...asList(matcher.contains).map((phrase) =>
      expectSearch('contains', `to contain ${say(phrase)}`, seek([phrase])),
    ),
    ...(matcher.contains_any ? [matcher.contains_any] : []).map((phrases) =>
      expectSearch('contains_any', `to contain one of ${phrases.map(say).join(', ')}`, seek(phrases)),
    ),
    ...asList(matcher.not_contains).map((phrase) =>
      expectSearch('not_contains', `not to contain ${say(phrase)}`, seek([phrase])),
    ),
    ...asList(matcher.matches).map((source) =>
      expectSearch(
        'matches',
        `to match /${clean(source).replaceAll('\n', '\\n')}/`,
        patternSearch(source, ignoreCase),
      ),
    ),
  ].map((expectation) => ({ ...expectation, expected: expectation.expected + suffix }));
}

export function expectMaxLines(most: number): Expectation {
  return {
    key: 'max_lines',
    expected: `at most ${count(most, 'line')}`,
    test({ raw }) {
      const lines = countLines(raw);
      return { ok: lines <= most, observed: count(lines, 'line') };
    },
  };
}

export function asList(value: string | string[] | undefined): string[] {
  return value === undefined ? [] : [value].flat();
}

export function withLf(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

function expectEqual(wanted: string, ignoreCase: boolean, clean: Clean): Expectation {
  const comparable = (text: string): string => withoutFinalNewline(ignoreCase ? text.toLowerCase() : text);
  const shownWanted = withoutFinalNewline(clean(wanted));
  return {
    key: 'equals',
    expected: shownWanted === '' ? 'to be empty' : `to equal ${quote(shownWanted)}`,
    test({ raw, shown }) {
      const ok = comparable(raw) === comparable(wanted);
      return { ok, observed: ok ? excerpt(shown) : firstDifference(shownWanted, withoutFinalNewline(shown)) };
    },
  };
}

function expectSearch(key: Expectation['key'], expected: string, search: Search): Expectation {
  return {
    key,
    expected,
    test({ raw, shown }) {
      const inRaw = search(raw);
      // Cleaning moves offsets, and may have masked the very thing that was found.
      const inShown = inRaw === -1 || shown === raw ? inRaw : search(shown);
      const observed = inShown === -1 ? excerpt(shown) : excerptAt(shown, inShown);
      return { ok: (inRaw === -1) === (key === 'not_contains'), observed };
    },
  };
}

function phraseSearch(phrases: string[], ignoreCase: boolean): Search {
  const fold = (text: string): string => (ignoreCase ? text.toLowerCase() : text);
  return (text) => {
    const folded = fold(text);
    return phrases.map((phrase) => folded.indexOf(fold(phrase))).find((offset) => offset !== -1) ?? -1;
  };
}

function patternSearch(source: string, ignoreCase: boolean): Search {
  return (text) => {
    const offset = execPattern(compilePattern(source, ignoreCase ? 'im' : 'm'), text)?.index ?? -1;
    // No line follows a final newline. Otherwise ^\d*$ would match every output.
    return offset === text.length && text.endsWith('\n') ? -1 : offset;
  };
}
