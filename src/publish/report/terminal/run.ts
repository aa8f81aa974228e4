import type { RunAnswer } from '../../answers/release.js';
import { hostOfClaim, RELEASE_LAYERS } from '../../../core/assessment.js';
import type { Layer } from '../../../core/generated/types.js';
import { groupBy } from '../../../core/group.js';
import { count, listSome } from '../../../core/text.js';
import { causeOf } from '../claims.js';
import { plainLine } from '../plain-text.js';
import { LAYERS } from '../wording.js';
import { renderRelease, shownLedger } from './release.js';
import { explain, type Outputs, renderFindings } from './results.js';
import { headOf, hostOf, isQuiet, type Row, rowsOf, tallyOf } from './rows.js';
import { renderOverview, renderTroubles } from './run-brief.js';
import { section } from './sections.js';
import type { Style } from './style.js';
import { renderUntested } from './untested.js';
import { wrapped } from './wrap.js';
import { renderChanges } from './changes.js';

/** Past this many in a layer, passes with nothing to say are counted and not listed. */
const MOST_PASSES = 30;

/** `member` is the least: what is said of one package among many. */
export type Detail = 'member' | 'brief' | 'verbose';

export function renderRun(answer: RunAnswer, outputs: Outputs, detail: Detail, style: Style): string[] {
  const { subject, warnings, run, recorded } = answer;
  if (answer.not_run) return [];
  const head = [
    renderRelease(subject, style),
    ...renderFindings(warnings, warnings.length, 'warning', style),
  ];
  if (run === null && recorded !== false) return wrapped([...head, ...renderPlan(answer, style)], style);
  const rows = rowsOf(answer);
  const body =
    detail === 'verbose'
      ? [
          ...RELEASE_LAYERS.flatMap((layer) => renderLayer(layer, rows, outputs, style)),
          ...renderChanges(answer.comparison, style),
          ...section('Not tested', renderUntested(answer, style), style),
          '',
        ]
      : [
          ...renderOverview(answer, rows, detail === 'member', style),
          ...renderTroubles(answer, rows, outputs, style),
        ];
  const next =
    recorded === false
      ? '`proofledger run` records it, for the gate'
      : '`proofledger gate` says whether that proves the release';
  const last = answer.ok && detail !== 'member' ? [style.dim(`Next: ${next}.`)] : [];
  return wrapped([...head, ...body, ...renderSummary(answer, rows, style), ...last], style);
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

function renderSummary(
  { ok, error, ledger, kept, records, planned, skipped, waived, recorded, updated }: RunAnswer,
  rows: readonly Row[],
  style: Style,
): string[] {
  const notRun = skipped.length + planned.length - rows.length;
  const tally = [...tallyOf(rows), ...(notRun > 0 ? [`${notRun} not run`] : [])];
  const stored =
    recorded === false
      ? 'Nothing was recorded'
      : `Signed ${count(records.length, 'result')} into ${shownLedger(ledger)}`;
  const isClean = ok && rows.length > 0 && rows.every(({ word }) => word === 'pass');
  const paint = isClean ? style.green : ok || error ? style.yellow : style.red;
  return [
    `${style.bold(paint(tally.join(', ') || 'No case ran'))}. ${stored}.`,
    ...(waived.length > 0
      ? [
          `A waiver covers ${plainLine(listSome(waived))}. Waivers count at \`proofledger gate\`, and not here.`,
        ]
      : []),
    ...(updated?.length === 0 ? ['No snapshot was written.'] : []),
    ...(updated ?? []).map((file) => `Wrote ${plainLine(file)}`),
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
