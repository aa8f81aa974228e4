import type { Result } from '../../core/generated/types.js';
import { mapTexts } from '../../core/json.js';
import { cutMiddle } from '../../core/text.js';

/** Ever tighter bounds on the items of a list and on the characters of a text. */
const BOUNDS = [
  { items: 150, characters: 4000 },
  { items: 100, characters: 500 },
  { items: 40, characters: 300 },
  { items: 15, characters: 200 },
  { items: 3, characters: 100 },
] as const;

/** Shortens a result until it `fits` in a record. Its totals, and any check that failed, still show. */
export function shortened(result: Result, fits: (result: Result) => boolean): Result {
  let candidate = result;
  for (const { items, characters } of BOUNDS) {
    const some = <Item>(list: readonly Item[]): Item[] =>
      mapTexts(list.slice(0, items), (text) => cutMiddle(text, characters));
    const someOf = (lines: readonly string[]): string[] => [
      ...some(lines),
      ...(lines.length > items ? [`And ${lines.length - items} more.`] : []),
    ];
    const {
      comparison,
      observed_evidence: observed,
      case_id_or_command: testCase,
      untested_boundary: untested,
    } = result;
    candidate = {
      ...result,
      case_id_or_command: { ...testCase, command: cutMiddle(testCase.command, characters) },
      expected_observation: some(result.expected_observation),
      observed_evidence: {
        ...observed,
        checks: some(observed.checks.toSorted((a, b) => Number(a.ok === true) - Number(b.ok === true))),
        findings: some(observed.findings),
        detail: observed.detail && cutMiddle(observed.detail, characters),
      },
      comparison: comparison && {
        ...comparison,
        breaks: someOf(comparison.breaks),
        doubtful: someOf(comparison.doubtful),
        added: someOf(comparison.added),
      },
      untested_boundary: someOf(untested),
    };
    if (fits(candidate)) break;
  }
  return candidate;
}
