import type { RunAnswer } from '../../answers/release.js';
import { claimKeyOf, countTrials, hostOfClaim, RELEASE_LAYERS } from '../../../core/assessment.js';
import type { Layer, Result } from '../../../core/generated/types.js';
import { groupBy } from '../../../core/group.js';
import { count, listSome } from '../../../core/text.js';
import { causeOf, runtimeOf } from '../claims.js';
import { plainLine } from '../plain-text.js';
import { LAYERS } from '../wording.js';
import { renderRelease, shownLedger } from './release.js';
import { explain, type Outputs, renderFindings } from './results.js';
import { section } from './sections.js';
import type { Style } from './style.js';
import { renderUntested } from './untested.js';
import { wrapped } from './wrap.js';
import { renderChanges } from './changes.js';

/** Past this many in a layer, passes with nothing to say are counted and not listed. */
const MOST_PASSES = 30;

type Word = 'pass' | 'fail' | 'flaky' | 'partial';

/** The results of one claim. */
interface Row {
  word: Word;
  /** The one that best explains the word. */
  telling: Result;
  trials: Result[];
  baseline: Result[];
}

export function renderRun(answer: RunAnswer, outputs: Outputs, style: Style): string[] {
  const { subject, warnings } = answer;
  const head = [
    renderRelease(subject, style),
    ...renderFindings(warnings, warnings.length, 'warning', style),
  ];
  if (answer.run === null) return wrapped([...head, ...renderPlan(answer, style)], style);
  const rows = rowsOf(answer);
  const lines = [
    ...head,
    ...RELEASE_LAYERS.flatMap((layer) => renderLayer(layer, rows, outputs, style)),
    ...renderChanges(answer.comparison, style),
    ...section('Not tested', renderUntested(answer, style), style),
    '',
    ...renderSummary(answer, rows, style),
    ...(answer.ok ? [style.dim('Next: `proofledger gate` says whether that proves the release.')] : []),
  ];
  return wrapped(lines, style);
}

/** For one of many members: only the cases that have something to say. */
export function renderRunInBrief(answer: RunAnswer, outputs: Outputs, style: Style): string[] {
  if (answer.not_run) return [];
  if (answer.run === null) return renderRun(answer, outputs, style);
  const { subject, warnings, comparison } = answer;
  const rows = rowsOf(answer);
  const telling = rows.filter((row) => !isQuiet(row));
  const lines = [
    renderRelease(subject, style),
    ...renderFindings(warnings, warnings.length, 'warning', style),
    ...RELEASE_LAYERS.flatMap((layer) => renderLayer(layer, telling, outputs, style)),
    ...renderChanges(comparison, style),
    ...renderSummary(answer, rows, style),
  ];
  return wrapped(lines.filter(Boolean), style);
}

function rowsOf({ planned, records }: RunAnswer): Row[] {
  const shares = new Map(planned.map(({ id, min_pass }) => [id, min_pass]));
  return [...groupBy(records, claimKeyOf).values()].flatMap((own) => rowOf(own, shares));
}

function isQuiet({ word, telling }: Row): boolean {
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

function renderLayer(layer: Layer, all: readonly Row[], outputs: Outputs, style: Style): string[] {
  const rows = all.filter(({ telling }) => telling.layer === layer);
  const quiet = rows.filter(isQuiet).length;
  const listed = quiet > MOST_PASSES ? rows.filter((row) => !isQuiet(row)) : rows;
  const width = Math.max(
    0,
    ...listed.map(({ telling }) => Math.min(telling.case_id_or_command.id.length, 40)),
  );
  // One cause, such as a failed install, often hits several hosts and explains many cases.
  const explained = new Map<string, string>();
  const causes = groupBy(listed, (row) =>
    isQuiet(row) || row.trials.length > 1 || row.baseline.length > 0
      ? row
      : row.telling.case_id_or_command.id + causeOf(row.telling),
  );
  const lines = [...causes.values()].flatMap((alike) => {
    const [row] = alike as [Row];
    const { id } = row.telling.case_id_or_command;
    const why = explain(row.telling, outputs, style);
    const earlier = why.length > 0 ? explained.get(why.join('\n')) : undefined;
    if (earlier === undefined) explained.set(why.join('\n'), id);
    const said =
      earlier === undefined ? why : [style.dim(plainLine(earlier === id ? 'as above' : `as for ${earlier}`))];
    const hosts = alike.map(({ telling }) => hostOf(telling)).join(', ');
    return [headOf(row, hosts, width, style), ...said.map((line) => `         ${line}`)];
  });
  const counted = quiet > MOST_PASSES ? [`${style.green('pass   ')}  ${count(quiet, 'case')}`] : [];
  return section(
    LAYERS[layer].title,
    [...lines, ...counted].map((line) => `  ${line}`),
    style,
  );
}

/** Bun and Deno may only have installed the release, and then the Node that ran the case is named too. */
function hostOf(result: Result): string {
  const { name, version, runtime } = result.host_and_version;
  if (name === 'tree') return '';
  const isOther = runtime !== undefined && runtime.name !== name && /^(bun|deno)$/.test(name);
  return [name, version, isOther ? `on ${runtimeOf(result)}` : ''].join(' ').trim();
}

function headOf(
  { word, telling, trials, baseline }: Row,
  hosts: string,
  width: number,
  style: Style,
): string {
  const paint = { pass: style.green, fail: style.red, flaky: style.red, partial: style.yellow }[word];
  const tally = (results: Result[]): string =>
    `${results.filter(({ result }) => result === 'pass').length} of ${results.length}`;
  const notes = [
    word === 'partial' && telling.reason,
    hosts,
    (trials.length > 1 || baseline.length > 0) && `${tally(trials)} passed`,
    baseline.length > 0 && `baseline ${tally(baseline)}`,
  ].filter(Boolean);
  const id = plainLine(telling.case_id_or_command.id);
  const rest = notes.length > 0 ? `${id.padEnd(width)}  ${style.dim(plainLine(notes.join(', ')))}` : id;
  return `${paint((word === 'fail' ? 'FAIL' : word).padEnd(7))}  ${rest}`;
}

function renderSummary(
  { ok, error, ledger, kept, records, planned, skipped, waived }: RunAnswer,
  rows: readonly Row[],
  style: Style,
): string[] {
  const said = { fail: 'failed', flaky: 'flaky', vacuous: 'vacuous', partial: 'partial', pass: 'passed' };
  const tally = Object.entries(said)
    .map(([word, past]) => ({
      past,
      amount: rows.filter((row) => (row.telling.reason === 'vacuous' ? 'vacuous' : row.word) === word).length,
    }))
    .concat({ past: 'not run', amount: skipped.length + planned.length - rows.length })
    .filter(({ amount }) => amount > 0)
    .map(({ past, amount }) => `${amount} ${past}`);
  const isClean = ok && rows.length > 0 && rows.every(({ word }) => word === 'pass');
  const paint = isClean ? style.green : ok || error ? style.yellow : style.red;
  return [
    `${style.bold(paint(tally.join(', ') || 'No case ran'))}. Signed ${count(records.length, 'result')} into ${shownLedger(ledger)}.`,
    ...(waived.length > 0
      ? [
          `A waiver covers ${plainLine(listSome(waived))}. Waivers count at \`proofledger gate\`, and not here.`,
        ]
      : []),
    ...(kept ? [`The workspaces are in ${plainLine(kept)}.`] : []),
  ];
}

function renderPlan({ planned, skipped }: RunAnswer, style: Style): string[] {
  const lineOf = ({ id, ...claim }: { id: string; host: string }, note: string): string =>
    `  ${plainLine(claim.host === 'tree' ? id : `${id} on ${hostOfClaim(claim)}`)}${note}`;
  return [
    ...RELEASE_LAYERS.flatMap((layer) =>
      section(
        LAYERS[layer].title,
        planned
          .filter((claim) => claim.layer === layer)
          .map((claim) => lineOf(claim, claim.trials > 1 ? `, ${claim.trials} trials` : '')),
        style,
      ),
    ),
    ...section(
      'Would not run',
      skipped.map((claim) => lineOf(claim, `: ${claim.reason}`)),
      style,
    ),
    '',
    `A dry run: ${count(planned.length, 'case')} would run. Nothing was run or recorded.`,
  ];
}
