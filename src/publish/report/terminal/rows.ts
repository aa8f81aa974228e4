// A run's results, gathered by claim.
import { claimKeyOf, countTrials } from '../../../core/assessment.js';
import type { Result } from '../../../core/generated/types.js';
import { groupBy } from '../../../core/group.js';
import type { RunAnswer } from '../../answers/release.js';
import { runtimeOf } from '../claims.js';
import { plainLine } from '../plain-text.js';
import type { Style } from './style.js';

type Word = 'pass' | 'fail' | 'flaky' | 'partial';

/** The results of one claim. */
export interface Row {
  word: Word;
  /** The one that best explains the word. */
  telling: Result;
  trials: Result[];
  baseline: Result[];
}

export function rowsOf({ planned, records }: RunAnswer): Row[] {
  const shares = new Map(planned.map(({ id, min_pass }) => [id, min_pass]));
  return [...groupBy(records, claimKeyOf).values()].flatMap((own) => rowOf(own, shares));
}

export function isQuiet({ word, telling }: Row): boolean {
  return word === 'pass' && telling.observed_evidence.findings_total === 0;
}

/** `shares` holds each case's `min_pass`. */
function rowOf(results: readonly Result[], shares: ReadonlyMap<string, number>): Row[] {
  const trials = results.filter(({ arm }) => !arm);
  const [first] = trials;
  if (!first) return [];
  const minPass = shares.get(first.case_id_or_command.id) ?? 1;
  const { passes, failures, partials, meetsMinPass } = countTrials(trials, minPass);
  const telling = (meetsMinPass ? (partials[0] ?? passes[0]) : failures[0]) ?? first;
  const word = !meetsMinPass && passes.length > 0 ? 'flaky' : telling.result;
  return [{ word, telling, trials, baseline: results.filter(({ arm }) => arm) }];
}

/** Bun and Deno may only have installed the release, and then the Node that ran the case is named too. */
export function hostOf(result: Result): string {
  const { name, version, runtime } = result.host_and_version;
  if (name === 'tree') return '';
  const isOther = runtime !== undefined && runtime.name !== name && /^(bun|deno)$/.test(name);
  return [name, version, isOther ? `on ${runtimeOf(result)}` : ''].join(' ').trim();
}

export function headOf(row: Row, hosts: string, width: number, style: Style): string {
  const { word, telling } = row;
  const paint = { pass: style.green, fail: style.red, flaky: style.red, partial: style.yellow }[word];
  const notes = [word === 'partial' && telling.reason, hosts, trialsOf(row)].filter(Boolean);
  const id = plainLine(telling.case_id_or_command.id);
  const rest = notes.length > 0 ? `${id.padEnd(width)}  ${style.dim(plainLine(notes.join(', ')))}` : id;
  return `${paint((word === 'fail' ? 'FAIL' : word).padEnd(7))}  ${rest}`;
}

/** Such as `2 failed` and `9 passed`. */
export function tallyOf(rows: readonly Row[]): string[] {
  const said = { fail: 'failed', flaky: 'flaky', vacuous: 'vacuous', partial: 'partial', pass: 'passed' };
  const byWord = groupBy(rows, ({ word, telling }): string =>
    telling.reason === 'vacuous' ? 'vacuous' : word,
  );
  return Object.entries(said).flatMap(([word, past]) =>
    byWord.has(word) ? `${byWord.get(word)?.length} ${past}` : [],
  );
}

/** How many trials passed. Undefined for a case that ran once. */
export function trialsOf({ trials, baseline }: Row): string | undefined {
  const tally = (results: Result[]): string =>
    `${results.filter(({ result }) => result === 'pass').length} of ${results.length}`;
  if (baseline.length > 0) return `${tally(trials)} passed, baseline ${tally(baseline)}`;
  return trials.length > 1 ? `${tally(trials)} passed` : undefined;
}
