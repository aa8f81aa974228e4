import { createRequire } from 'node:module';
import { count, withLfEndings, withoutBom } from '../core/text.js';
import { shorten, withoutFinalNewline } from './excerpt.js';
import type { Expectation } from './expectation.js';

/** The texts of a case's snapshot files, by the names that it gives them. A missing file has no entry. */
export type Snapshots = Readonly<Record<string, string>>;

type DiffSequence = (
  aLength: number,
  bLength: number,
  isCommon: (a: number, b: number) => boolean,
  foundCommon: (length: number, a: number, b: number) => void,
) => void;

const MOST_DIFF_LINES = 40;
/** Comparing takes quadratic time at worst, and no more than the first differences are shown. */
const MOST_COMPARED_LINES = 2000;

/** A text as a snapshot holds it, so that it does not matter how an editor or git saved the file. */
export function asSnapshot(text: string): string {
  return withoutFinalNewline(withLfEndings(withoutBom(text)));
}

export function expectSnapshot(name: string, snapshots: Snapshots): Expectation {
  const wanted = Object.hasOwn(snapshots, name) ? snapshots[name] : undefined;
  return {
    key: 'snapshot',
    expected: `to equal the snapshot ${name}`,
    test({ shown }) {
      const text = asSnapshot(shown);
      const snapshot = { name, text };
      if (wanted === undefined)
        return { ok: false, observed: 'the file is missing; `proofledger run --update` writes it', snapshot };
      if (text === wanted) return { ok: true, observed: 'the same text', snapshot };
      const title = 'it differs (- snapshot, + observed); `proofledger run --update` accepts the change';
      return { ok: false, observed: [title, ...diffOf(linesOf(wanted), linesOf(text))].join('\n'), snapshot };
    },
  };
}

function linesOf(text: string): string[] {
  return text === '' ? [] : text.split('\n');
}

/** The lines that differ, each group below its line number and the line before it. */
function diffOf(wanted: readonly string[], seen: readonly string[]): string[] {
  let start = 0;
  while (start < wanted.length && wanted[start] === seen[start]) start++;
  const [a = [], b = []] = [wanted, seen].map((lines) => lines.slice(start, start + MOST_COMPARED_LINES));
  const diff: string[] = [];
  let [doneA, doneB] = [0, 0];
  function addUpTo(commonLength: number, endA: number, endB: number): void {
    const [removed, added] = [a.slice(doneA, endA), b.slice(doneB, endB)];
    const before = wanted[start + doneA - 1];
    if (removed.length + added.length > 0) {
      diff.push(`@@ line ${start + doneA + 1}`, ...(before === undefined ? [] : [`  ${shorten(before)}`]));
      const from = sharedStart(removed[0], added[0]);
      const shown = (sign: string, lines: string[]): string[] => {
        const kept = lines
          .slice(0, MOST_DIFF_LINES / 2)
          .map((line, index) => visible(line, index ? 0 : from));
        const rest = lines.length - kept.length;
        return [...kept, ...(rest > 0 ? [`[${count(rest, 'more line')}]`] : [])].map(
          (line) => `${sign} ${line}`,
        );
      };
      diff.push(...shown('-', removed), ...shown('+', added));
    }
    [doneA, doneB] = [endA + commonLength, endB + commonLength];
  }
  const library = createRequire(import.meta.url)('@jest/diff-sequences') as { default: DiffSequence };
  library.default(a.length, b.length, (inA, inB) => a[inA] === b[inB], addUpTo);
  addUpTo(0, a.length, b.length);
  return diff.length > MOST_DIFF_LINES + 4
    ? [...diff.slice(0, MOST_DIFF_LINES), '[more lines differ]']
    : diff;
}

function sharedStart(one = '', other = ''): number {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return length;
}

/** A long line is cut to the part around `at`. White space at its end would not show without quotes. */
function visible(line: string, at: number): string {
  const part =
    at > 100 ? `...${shorten(line.slice(at - 40).replace(/^[\udc00-\udfff]/, ''))}` : shorten(line);
  return /(?:^|\s)$/.test(part) ? JSON.stringify(part) : part;
}
