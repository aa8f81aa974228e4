import { stripVTControlCharacters } from 'node:util';
import { HarnessError } from '../core/errors.js';
import type { Result } from '../core/generated/types.js';
import type { Observation } from '../core/observation.js';
import type { Cleaner } from '../core/redact/cleaner.js';
import { cutMiddle } from '../core/text.js';

const TAIL_LINES = 8;
const LINE_CHARACTERS = 200;
const STACK_FRAME = /^\s+at .*:\d+\)?$/;

/** Missions and the judge stop at a fault of this machine. */
export function throwHarnessFault({ reason, observed_evidence: { detail = '', next = '' } }: Result): void {
  if (reason === 'harness') throw new HarnessError(detail, next);
}

/** Why a check came out as it did. */
export function detailOf({ result, observed_evidence }: Result, seen: Observation, clean: Cleaner): string {
  const { detail = 'nothing was shown', next = '', checks, findings } = observed_evidence;
  if (result === 'partial') return next ? `${detail}. ${next}` : detail;
  if (findings.length > 0) return findings.map(({ message, fix }) => `${message}. ${fix}`.trim()).join('\n');
  if (seen.exit === undefined) return clean(seen.saw ?? 'passed');
  if (result === 'pass') return 'exit 0';
  const ending = seen.timedOut
    ? `timed out, and was expected ${checks[0]?.expected}`
    : `exit ${checks[0]?.observed}`;
  const tails = [seen.stdout, seen.stderr].map((output) => tailOf(clean(output?.text ?? '')));
  return [ending, ...tails].filter(Boolean).join('\n');
}

/** The last lines, where a command usually says what went wrong. */
function tailOf(text: string): string {
  return text
    .trimEnd()
    .split(/[\r\n]+/)
    .slice(-10 * TAIL_LINES)
    .map((line) => stripVTControlCharacters(cutMiddle(line, LINE_CHARACTERS).replaceAll('\n', ' ')))
    .filter((line) => line.trim() !== '' && !STACK_FRAME.test(line))
    .slice(-TAIL_LINES)
    .join('\n');
}
