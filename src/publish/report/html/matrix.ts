import { type ClaimStatus, WORST_FIRST } from '../../../core/assessment.js';
import { groupBy } from '../../../core/group.js';
import { count } from '../../../core/text.js';
import { byCause, cellOf, describeCells, type CitedClaim, faultsOf, tellingResult } from '../claims.js';
import { type Content, type Markup, markup } from '../markup.js';
import { plainLine } from '../plain-text.js';
import type { ReportView } from '../view.js';
import { LAYERS } from '../wording.js';
import { caseBody, type CaseRow } from './case.js';
import { icon, mark, section } from './parts.js';

const MOST_COLUMNS_WITH_WORDS = 4;
const MOST_COLUMNS = 12;

/** Cases by host, system and Node version: all that is not verified, and then each layer. */
export function matrix(view: ReportView, claims: readonly CitedClaim[]): Markup {
  const reviews = groupBy(view.verdicts, ({ predicate }) => predicate.case.id);
  const rows = [...groupBy(claims, ({ id }) => id).values()].flatMap(([worst, ...others]) =>
    worst ? [{ worst, claims: [worst, ...others], reviews: reviews.get(worst.id) ?? [] }] : [],
  );
  const groups = groupBy(rows, ({ worst }) =>
    worst.status === 'verified' ? LAYERS[worst.layer].title : 'Needs attention',
  );
  // Every group has the same columns, in the order of the plan, so that together they read as one matrix.
  const hosts = new Map(view.assessment.claims.map((claim) => [columnOf(claim), cellOf(claim)]));
  return section(
    'cases',
    'Cases',
    markup`${filters(claims)}
    ${[...groups].map(([title, members]) => group(title, members, hosts, view))}
    <p id="no-match" class="quiet" hidden>No case matches these filters.</p>`,
  );
}

/** Hidden until the script that makes them work has run. */
function filters(claims: readonly CitedClaim[]): Markup {
  const choice = (name: string, all: string, values: readonly string[]): Content =>
    new Set(values).size > 1 &&
    markup`<select name="${name}" aria-label="Filter by ${name}"><option value="">${all}</option>
    ${[...new Set(values)]
      .filter(Boolean)
      .sort()
      .map((value) => markup`<option value="${value}">${value}</option>`)}</select>`;
  const statuses = WORST_FIRST.filter((status) => claims.some((claim) => claim.status === status));
  return markup`<form id="filters" role="search" hidden>
    <input type="search" name="text" aria-label="Search cases and their output" placeholder="Search cases and output">
    ${choice('status', 'Any status', statuses)}
    ${choice(
      'layer',
      'Any layer',
      claims.map(({ layer }) => layer),
    )}
    ${choice(
      'host',
      'Any host',
      claims.map(({ host }) => host),
    )}
    ${choice(
      'dimension',
      'Any dimension',
      claims.map(({ dimension }) => dimension ?? ''),
    )}
    <button type="button" name="unfold">Expand all</button>
    </form>
    <p class="legend">${statuses.map((status) => mark(status))}</p>
    <p id="shown" class="quiet" role="status"></p>`;
}

function group(
  title: string,
  rows: readonly CaseRow[],
  hosts: ReadonlyMap<string, string[]>,
  view: ReportView,
): Markup {
  const used = new Set(rows.flatMap(({ claims }) => claims.map(columnOf)));
  const isTree = (column: string): boolean => hosts.get(column)?.[0] === 'tree';
  const isOnHosts = [...used].some((column) => !isTree(column));
  const columns = [...hosts.keys()].filter((column) => used.has(column) || (isOnHosts && !isTree(column)));
  const layout =
    columns.length > MOST_COLUMNS
      ? 'chips'
      : columns.length > MOST_COLUMNS_WITH_WORDS
        ? 'grid dense'
        : 'grid';
  const headings = columns.map(
    (column) =>
      markup`<span class="cell">${hosts
        .get(column)
        ?.flatMap((part) => part.split('@'))
        .map((part) => markup`<span>${part}</span>`)}</span>`,
  );
  return markup`<div class="group ${layout}">
    <div class="group-head"><h3>${title} <span class="quiet">${count(rows.length, 'case')}</span></h3>
    <span class="cells" aria-hidden="true">${headings}</span></div>
    ${rows.map((each) => row(each, columns, view))}
    </div>\n`;
}

function columnOf(claim: ClaimStatus): string {
  return cellOf(claim).join(' · ');
}

function row(caseRow: CaseRow, columns: readonly string[], view: ReportView): Markup {
  const { worst, claims } = caseRow;
  const tags = [worst.kind === 'negative' && 'negative', worst.dimension, warningsOf(claims)].filter(Boolean);
  const why = worst.status !== 'verified' && plainLine(explanationOf(worst) + hostsHit(claims));
  const cells = columns.map((column) => cell(claims.find((claim) => columnOf(claim) === column)));
  return markup`<details class="case" id="case-${encodeURI(plainLine(worst.id))}">
    <summary><span class="case-name"><code>${worst.id}</code>
    ${tags.map((tag) => markup`<span class="tag">${tag}</span> `)}
    ${why && markup`<span class="why">${why}</span>`}</span>
    <span class="cells">${cells}</span></summary>
    ${caseBody(caseRow, view)}</details>\n`;
}

function explanationOf(claim: CitedClaim): string {
  return (claim.status === 'failed' ? faultsOf(claim)[0] : undefined) ?? claim.reason;
}

/** Where the worst claim's cause shows, if the case has more than one cell. */
function hostsHit(claims: readonly CitedClaim[]): string {
  return claims.length > 1 ? ` (on ${describeCells(byCause(claims)[0] ?? [])})` : '';
}

function warningsOf(claims: readonly CitedClaim[]): string | false {
  const totals = claims.map((claim) => {
    const seen = tellingResult(claim)?.predicate.observed_evidence;
    return seen ? seen.findings_total - seen.errors_total : 0;
  });
  return Math.max(...totals) > 0 && count(Math.max(...totals), 'warning');
}

function cell(claim: CitedClaim | undefined): Markup {
  if (!claim) return markup`<span class="cell none"></span>`;
  const { status, layer, host, dimension } = claim;
  return markup`<span class="cell mark ${status}" title="${columnOf(claim)}: ${status}" data-status="${status}"
    data-layer="${layer}" data-host="${host}" data-dimension="${dimension}">${icon(status)}
    <span class="where">${columnOf(claim)}</span> <span class="word">${status}</span></span>`;
}
