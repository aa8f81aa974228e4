import { stringify } from 'yaml';
import type { CaseSource } from '../../core/generated/types.js';

/** A family of cases that may fit the release. They are tried before they are written. */
export interface Starter {
  /** The file's name, without its ending. */
  name: string;
  /** What it is about, such as "the command greet". */
  about: string;
  /** Comment lines for the top of the file: where the cases came from, and what to add. */
  advice: readonly string[];
  /** What to tell the user when no positive and negative case both pass. */
  otherwise: string;
  /** What to run first, to see how the release behaves. */
  looks: readonly CaseSource[];
  /** Cases that expect what each of `looks` printed. In order of preference, within each kind. */
  propose(seen: readonly Attempt[]): CaseSource[];
}

/** What one case did on the release. */
export interface Attempt {
  /** It passed, and its control failed. */
  holds: boolean;
  /** Its exit code, where it ran a command that ended by itself. */
  exit?: number;
  /** Its cleaned output by name, such as `stdout`. */
  output: Readonly<Record<string, string>>;
}

/** Runs each list of cases on the release, and records nothing. */
export type Probe = (lists: readonly (readonly CaseSource[])[]) => Promise<Attempt[][]>;

/** Where output starts to differ between runs or releases: a number, a path or its placeholder, or a colour. */
const UNSTEADY = /\S*(?:\d|<(?:tmp|home|project|registry|proofledger|keys|cache)\b|\p{Cc})/u;
const LONGEST_PHRASE = 60;

export const BUILD_FIRST =
  'If there is a build, run it and then `init` again; `proofledger run` shows what else is wrong.';

/** A case that is run only to see what it prints. */
export function looking(at: Pick<CaseSource, 'run' | 'call' | 'files'>): CaseSource {
  return { id: 'look', kind: 'positive', control: false, timeout: '30s', untested: 'Everything.', ...at };
}

/** For each starter, its first positive and first negative case that hold, or none, since the gate wants both. */
export async function findPairs(starters: readonly Starter[], probe: Probe): Promise<CaseSource[][]> {
  const seen = await probe(starters.map(({ looks }) => looks));
  const proposed = starters.map((starter, index) => starter.propose(seen[index] ?? []));
  const attempts = await probe(proposed);
  return proposed.map((cases, list) => {
    const holding = cases.filter((_, index) => attempts[list]?.[index]?.holds);
    const pair = ['positive', 'negative'].flatMap((kind) => holding.find((each) => each.kind === kind) ?? []);
    return pair.length === 2 ? pair : [];
  });
}

/** The start of a line of output that the next release should print too. */
export function steadyPhrase(output: string, preferred?: RegExp): string | undefined {
  const phrases = output
    .split('\n')
    .map(steadyStart)
    .filter((phrase) => /\p{L}{3}/u.test(phrase) && phrase.length >= 6);
  return phrases.find((phrase) => preferred?.test(phrase)) ?? phrases[0];
}

function steadyStart(line: string): string {
  const [start = ''] = line
    .trim()
    .slice(0, 4 * LONGEST_PHRASE)
    .split(UNSTEADY);
  if (start.length <= LONGEST_PHRASE) return start.trim();
  return start
    .slice(0, LONGEST_PHRASE)
    .replace(/\s\S*$/, '')
    .trim();
}

export function nodeScript(...lines: readonly string[]): Pick<CaseSource, 'files' | 'run'> {
  return { files: { 'check.mjs': `${lines.join('\n')}\n` }, run: 'node check.mjs' };
}

/** A family's name, which is also its file's. */
export function familyName(kind: string, name: string): string {
  const words: string[] = name.match(/\w+/g) ?? [];
  return (words.includes(kind) ? words : [kind, ...words]).join('-');
}

export function caseFileText(advice: readonly string[], cases: readonly CaseSource[]): string {
  const items = cases.map((each) =>
    stringify([each], { lineWidth: 0, singleQuote: true }).replaceAll(/^(?=.)/gm, '  '),
  );
  return `${advice.map((line) => `# ${line}\n`).join('')}cases:\n${items.join('\n')}`;
}
