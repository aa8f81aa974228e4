import { type Status, worstOf } from '../../core/assessment.js';
import { shortDigest } from '../../core/digest.js';
import { groupBy } from '../../core/group.js';
import { isPublicSource, releaseLabel } from '../../core/subject.js';
import { count } from '../../core/text.js';
import {
  baselineOf,
  byDimension,
  byCause,
  cellOf,
  type CitedClaim,
  citedClaims,
  describeCells,
  faultsOf,
  statusAboveFaults,
  tally,
  trialsOf,
  untestedOf,
} from './claims.js';
import { headlineOf } from './headline.js';
import { code, excerpt, fenced, fitting, row, table, text } from './markdown-syntax.js';
import { plainDate } from './plain-text.js';
import { describeSetting } from './setting.js';
import type { ReportView } from './view.js';
import * as wording from './wording.js';
import { changeLists, piecesOf } from './changes.js';

const MARKS: Readonly<Record<Status, string>> = {
  verified: '✅',
  failed: '❌',
  partial: '⚠️',
  waived: '🟣',
  unverified: '⚪',
};

/** Characters for each list that can grow. Together they fit GitHub's 125,000 for release notes. */
const BUDGETS = { attention: 30_000, verified: 58_000, changes: 4000, history: 5000, withheld: 2000 };
const MOST_FAULTS = 5;
const MOST_ROWS_UNFOLDED = 25;

export function renderMarkdown(view: ReportView): string {
  const { tone, title, summary } = headlineOf(view);
  const claims = citedClaims(view);
  const blocks = [
    `# ${MARKS[tone]} ${title}: ${text(releaseLabel(view.release))}`,
    text(summary),
    layers(view),
    facts(view, claims),
    ...section('Unmet requirements', list(view.assessment.unmet.map(text))),
    ...section('Needs attention', attention(claims.filter(({ status }) => status !== 'verified'))),
    ...section('What changed', changes(view)),
    ...section('Waivers', waivers(view)),
    ...section('Dimensions', dimensions(view, claims)),
    ...section('Verified', verified(claims.filter(({ status }) => status === 'verified'))),
    ...section('Reviews', reviews(view)),
    ...section('Earlier failures and interrupted runs', history(view)),
    ...section('Withheld evidence', withheld(view)),
    ...section('Check it yourself', `${fenced('sh', view.verifyCommand)}\n\n${wording.READ_WITH_CARE}`),
  ];
  return `${blocks.join('\n\n')}\n`;
}

function section(heading: string, body: string): string[] {
  return body === '' ? [] : [`## ${heading}`, body];
}

function list(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

function leftOut(all: readonly string[], shown: readonly string[]): string {
  const more = all.length - shown.length;
  return more === 0 ? '' : `\n\n${more} more did not fit here. The HTML report lists them all.`;
}

function layers({ assessment }: ReportView): string {
  const rows = assessment.layers.map((layer) => {
    const { title, shows, limit } = wording.LAYERS[layer.layer];
    const claims = assessment.claims.filter((claim) => claim.layer === layer.layer);
    const counts = tally(claims) || wording.describeEmptyLayer(layer);
    return row([title, `${MARKS[layer.status]} ${layer.status}`, counts, shows, limit]);
  });
  return table(['Layer', 'Status', 'Claims', 'When verified, it shows', 'It does not show'], rows);
}

function facts(view: ReportView, claims: readonly CitedClaim[]): string {
  const { release, ledger } = view;
  const commit = release.commit === null ? '' : `, commit ${code(shortDigest(release.commit))}`;
  const policy = wording.describePolicy(view).map(([label, value]) => `${label}: ${value}`);
  return list([
    `**Subject:** git tree ${code(release.digest)}`,
    `**Source:** ${(isPublicSource(release.source) ? code : text)(wording.describeSource(release.source))}${commit}${release.dirty ? ', with uncommitted changes' : ''}`,
    `**Signer:** ${ledger ? code(ledger.signer) : 'none, since there is no intact ledger'}`,
    `**Trust:** ${text(wording.describeTrust(view))}`,
    ...(ledger ? [`**Checkpoint:** ${count(ledger.size, 'record')}, root ${code(ledger.root)}`] : []),
    ...describeSetting(view, claims).map(([label, value]) => `**${label}:** ${text(value)}`),
    `**Required:** ${text(policy.join('; '))}`,
    `**Evaluated:** ${text(plainDate(view.evaluatedAt))}`,
  ]);
}

function attention(claims: readonly CitedClaim[]): string {
  const items = byCause(claims).map((alike) => {
    const [claim] = alike;
    const faults = faultsOf(claim);
    const baseline = baselineOf([claim]);
    const details = [
      ...faults.slice(0, MOST_FAULTS),
      ...(faults.length > MOST_FAULTS ? ['More faults are in the record.'] : []),
      ...(baseline ? [`Without the release, ${baseline} passed.`] : []),
      `Untested: ${untestedOf(alike).join(' ')}`,
    ];
    const where = `${code(claim.id)} on ${text(alike.length > 1 ? describeCells(alike) : cellOf(claim).join(', '))}`;
    const first = `- ${MARKS[claim.status]} ${where}: ${excerpt(statusAboveFaults(claim))}`;
    return [first, ...details.map((detail) => `  - ${excerpt(detail)}`)].join('\n');
  });
  const shown = fitting(items, BUDGETS.attention);
  return shown.join('\n') + leftOut(items, shown);
}

function changes({ comparison }: ReportView): string {
  if (!comparison) return '';
  const lists = changeLists(comparison).flatMap(([heading, lines]) => {
    const items = lines.map((line) => piecesOf(line, text, code).join(''));
    const shown = fitting(items, BUDGETS.changes);
    return [`### ${heading}`, list(shown) + leftOut(items, shown)];
  });
  return [excerpt(comparison.summary), ...lists].join('\n\n');
}

function waivers({ assessment }: ReportView): string {
  return list(
    assessment.waivers.map(
      (waiver) =>
        `${code(wording.describeWaiver(waiver))}${waiver.used ? '' : ` (${wording.whyUnused(waiver)})`}: ${text(waiver.reason)}`,
    ),
  );
}

function dimensions(view: ReportView, claims: readonly CitedClaim[]): string {
  const rows = byDimension(view, claims).map(([dimension, members]) =>
    row([
      text(dimension),
      `${MARKS[worstOf(members)]} ${tally(members) || 'no cases'}`,
      trialsOf(members) ?? 'none run',
      baselineOf(members) ?? 'not run',
    ]),
  );
  return rows.length === 0
    ? ''
    : table(['Dimension', 'Claims', 'Trials passed', 'Without the release'], rows);
}

function verified(claims: readonly CitedClaim[]): string {
  const rows = [...groupBy(claims, ({ id }) => id)].map(([id, members]) => {
    const baseline = baselineOf(members);
    return row([
      code(id),
      text(describeCells(members)),
      `${trialsOf(members) ?? ''}${baseline ? ` (without the release, ${baseline})` : ''}`,
      excerpt(untestedOf(members).join(' ')),
    ]);
  });
  if (rows.length === 0) return '';
  const shown = fitting(rows, BUDGETS.verified);
  const body = table(['Case', 'Verified on', 'Trials passed', 'Untested'], shown) + leftOut(rows, shown);
  if (rows.length <= MOST_ROWS_UNFOLDED) return body;
  return `<details>\n<summary>${count(rows.length, 'case')}</summary>\n\n${body}\n\n</details>`;
}

function reviews({ verdicts }: ReportView): string {
  return list(
    verdicts.map(({ signer, predicate }) => {
      const outcome = `${predicate.passed ? 'passed' : 'failed'}${predicate.self_claimed ? ' (self-claimed)' : ''}`;
      return `${code(predicate.case.id)} was marked as ${outcome} by ${code(signer)}: ${excerpt(predicate.reason)}`;
    }),
  );
}

function withheld(view: ReportView): string {
  const items = view.withheld.map(({ digest, reason }) => `${code(shortDigest(digest))}: ${excerpt(reason)}`);
  const shown = fitting(items, BUDGETS.withheld);
  return list(shown) + leftOut(items, shown);
}

function history({ assessment, interrupted }: ReportView): string {
  const items = [
    ...interrupted.map(
      (run) => `An interrupted run on ${text(plainDate(run.date))} ${wording.describeInterruption(run)}.`,
    ),
    ...assessment.history.map(
      ({ id, host, record, date, ...failure }) =>
        `${code(id)} on ${text(host)} ${text(wording.describePastFailure(failure))} (${text(plainDate(date))}, record ${code(shortDigest(record))}).`,
    ),
  ];
  const shown = fitting(items, BUDGETS.history);
  return list(shown) + leftOut(items, shown);
}
