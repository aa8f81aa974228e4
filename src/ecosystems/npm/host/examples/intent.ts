// What the words around an example say of it. A README also shows what must not be done, and what once was.
import type { Release } from '../../../../core/generated/types.js';
import type { Example } from './example.js';

const OTHER_TIMES =
  /\b(migrat|upgrad|breaking|change ?log|release notes|history|deprecat|legacy|removed|roadmap|planned|to-?do)/i;
const DISOWNED =
  /^\W*(before|old|was|bad|wrong|incorrect|avoid|don'?t)\b.{0,24}$|\b(previously|formerly|used to be|no longer|older versions?|deprecated|(was|were|been) removed|not yet|coming soon|(won'?t|will not|does ?n[o']t) work)\b|❌|🚫|⛔|👎/im;
const THROWS = /\b(throws?|thrown|throwing|reject(s|ed)?|raises?|fails?|invalid|\w+Error)\b|^\W*error\b/im;
const IS_ABSENT = /TypeError|not a (function|constructor)|does ?n[o']t exist|^\W*(throws|error)\W*$/im;
const VERSION = /(?<!(?:node\S*|npm|since|from|>=?) ?)(?:\bv|\bversions? |@|<=? ?)(\d+)\b|\b(\d+)\.x\b/gi;
const PLACEHOLDER =
  /[<>{}[\]*]|\.\.\.|path\/to|(?:^|\/)(?:x{2,}|your|my(?=[A-Z_-]))|[Xx]xx|\b(?:icon|method|function|module|component|plugin|locale|theme)[-_]?name\b/i;

/** Whether the README shows an example as wrong, or as belonging to another version. */
export function isDisowned(example: Example, { name, version }: Release): boolean {
  const withoutName = (lines: readonly string[]): string => lines.join('\n').replaceAll(name, '');
  const headings = withoutName(example.headings);
  const words = withoutName([headings, example.lead, ...example.comments]);
  const major = Number.parseInt(version ?? '', 10);
  const namesOlder = [...words.matchAll(VERSION)].some(
    ([, first, second]) => Number(first ?? second) < major,
  );
  return OTHER_TIMES.test(headings) || DISOWNED.test(words) || namesOlder;
}

/**
 * Whether an example says that it throws: in the paragraph before it, or in a comment within a line or two of `line`.
 * To announce that a member is absent, it has to say more than that something throws.
 */
export function announcesError(
  { code, lead }: Example,
  line: number | undefined,
  isOfAbsence: boolean,
): boolean {
  const lines = code.split('\n');
  const near = line === undefined ? lines : lines.slice(Math.max(line - 2, 0), line + 3);
  const comments = near.flatMap((each) => /\/[/*](.*)/.exec(each)?.[1] ?? []).join('\n');
  return isOfAbsence ? IS_ABSENT.test(comments) : THROWS.test(`${lead}\n${comments}`);
}

/** Whether an imported name or path is one for the reader to fill in. */
export function isPlaceholder(text: string): boolean {
  return PLACEHOLDER.test(text);
}
