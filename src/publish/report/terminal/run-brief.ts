// What `run` prints unless it is asked for more: a line for each layer, and then each cause of trouble once.
import { RELEASE_LAYERS } from '../../../core/assessment.js';
import type { Layer } from '../../../core/generated/types.js';
import { groupBy } from '../../../core/group.js';
import { count, listSome } from '../../../core/text.js';
import type { RunAnswer } from '../../answers/release.js';
import { causeOf } from '../claims.js';
import { plainLine } from '../plain-text.js';
import { LAYERS } from '../wording.js';
import { hasChangesToTell } from './changes.js';
import { explain, type Outputs } from './results.js';
import { headOf, hostOf, isQuiet, type Row, tallyOf, trialsOf } from './rows.js';
import { section } from './sections.js';
import type { Style } from './style.js';
import { untestedLines } from './untested.js';

const LABEL_WIDTH = 10;
const MOST_NAMED = 8;
const EMPTY_LAYER: Partial<Record<Layer, string>> = {
  host: 'no host fits; define one under `hosts` in proof.yaml',
  behavior: 'no cases; `proofledger init` writes a first pair',
};

export function renderOverview(
  answer: RunAnswer,
  rows: readonly Row[],
  isOneOfMany: boolean,
  style: Style,
): string[] {
  const { comparison, other_hosts } = answer;
  const line = (label: string, text: string): string => `  ${style.bold(label.padEnd(LABEL_WIDTH))}${text}`;
  const changes = hasChangesToTell(comparison) ? [line('Changes', plainLine(comparison.summary))] : [];
  if (isOneOfMany) return changes;
  const repeated = rows
    .filter((row) => isQuiet(row) && trialsOf(row))
    .map((row) => `${row.telling.case_id_or_command.id} (${trialsOf(row)})`);
  return [
    ...RELEASE_LAYERS.map((layer) => line(LAYERS[layer].title, describeLayer(layer, answer, rows, style))),
    ...(repeated.length > 0 ? [line('Trials', plainLine(listSome(repeated)))] : []),
    ...changes,
    line('Untested', `${count(untestedLines(answer, style).length, 'thing')}, which --verbose lists`),
    ...(other_hosts ? [line('Also fit', `${other_hosts.join(', ')}; --host all adds them`)] : []),
  ];
}

/** The worst comes last, where it stays on the screen. */
export function renderTroubles(
  { skipped }: RunAnswer,
  rows: readonly Row[],
  outputs: Outputs,
  style: Style,
): string[] {
  const causes = (...words: Row['word'][]): string[] =>
    renderCauses(
      rows.filter((row) => words.includes(row.word) && !isQuiet(row)),
      outputs,
      style,
    );
  const notRun = [...groupBy(skipped, ({ reason }) => reason)].map(
    ([reason, own]) =>
      `  ${plainLine(`${listSome([...new Set(own.map(({ id }) => id))], MOST_NAMED)}: ${reason}`)}`,
  );
  const lines = [
    ...section('Not run', notRun, style),
    ...section('Warnings', causes('pass'), style),
    ...section('Neither passed nor failed', causes('partial'), style),
    ...section('Failures', causes('fail', 'flaky'), style),
  ];
  return lines.length > 0 ? [...lines, ''] : [];
}

function describeLayer(layer: Layer, { empty_layers }: RunAnswer, all: readonly Row[], style: Style): string {
  const rows = all.filter(({ telling }) => telling.layer === layer);
  if (rows.length === 0) return style.dim((empty_layers.includes(layer) && EMPTY_LAYER[layer]) || 'not run');
  const words = new Set(rows.map(({ word }) => word));
  const paint =
    words.has('fail') || words.has('flaky') ? style.red : words.has('partial') ? style.yellow : style.green;
  const hosts = hostsOf(rows);
  return paint(tallyOf(rows).join(', ')) + (hosts && style.dim(` on ${plainLine(hosts)}`));
}

function renderCauses(rows: readonly Row[], outputs: Outputs, style: Style): string[] {
  const idOf = ({ telling }: Row): string => telling.case_id_or_command.id;
  return [...groupBy(rows, (row) => causeKey(row, outputs)).values()].flatMap((alike) => {
    const [first] = alike as [Row];
    const own = alike.filter((row) => idOf(row) === idOf(first));
    const others = [...new Set(alike.map(idOf))].slice(1);
    const lines = [
      ...explain(first.telling, outputs, style),
      ...(others.length > 0 ? [style.dim(plainLine(`The same in ${listSome(others, MOST_NAMED)}.`))] : []),
    ];
    return [`  ${headOf(first, hostsOf(own), 0, style)}`, ...lines.map((line) => `           ${line}`)];
  });
}

/** Commands that ended alike, with the same last words on stderr, have one cause whatever else they expected. */
function causeKey(row: Row, outputs: Outputs): unknown {
  const { telling, trials, baseline } = row;
  if (trials.length > 1 || baseline.length > 0) return row;
  const { checks, findings } = telling.observed_evidence;
  const unmet = checks.filter(({ ok }) => ok !== true);
  const exit = unmet.find(({ what }) => what === 'exit');
  const stderr = outputs.get(telling)?.['stderr'];
  if (exit && stderr && findings.length === 0) return [exit.observed, stderr].join('\n');
  return (unmet.length > 0 ? telling.case_id_or_command.id : '') + causeOf(telling);
}

function hostsOf(rows: readonly Row[]): string {
  return [...new Set(rows.map(({ telling }) => hostOf(telling)))].filter(Boolean).join(', ');
}
