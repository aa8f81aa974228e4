import { pathMatcher } from '../../../checks/path-matcher.js';
import {
  type Assessment,
  type ClaimStatus,
  type LayerStatus,
  type Status,
  WORST_FIRST,
} from '../../../core/assessment.js';
import { shortDigest } from '../../../core/digest.js';
import { groupBy } from '../../../core/group.js';
import { count, listSome } from '../../../core/text.js';
import { cellOf } from '../claims.js';
import { plainLine } from '../plain-text.js';
import { describeEmptyLayer, describeWaiver, LAYERS, describePastFailure, whyUnused } from '../wording.js';
import { section } from './sections.js';
import type { Style } from './style.js';

const MOST_NAMED = 12;
const MOST_PAST = 10;

/** Each layer's claims, worst first, then the waivers and the failures that no longer affect the gate. */
export function renderAssessment(
  { layers, claims, unmet, waivers, history }: Omit<Assessment, 'ok'>,
  style: Style,
): string[] {
  const past = history.map(
    ({ id, host, record, ...failure }) =>
      `  ${plainLine(`${id} on ${host}`)} ${describePastFailure(failure)} (record ${shortDigest(record)})`,
  );
  const earlier = past.length - MOST_PAST;
  return [
    ...layers.flatMap((layer) => renderLayer(layer, claims, style)),
    ...section(
      'Requirements not met',
      unmet.map((sentence) => `  ${plainLine(sentence)}`),
      style,
    ),
    ...section(
      'Waivers',
      waivers.map((waiver) => renderWaiver(waiver, claims, style)),
      style,
    ),
    ...section(
      'Earlier failures',
      earlier > 0 ? [`  ${earlier} more are in --json`, ...past.slice(earlier)] : past,
      style,
    ),
  ];
}

function renderWaiver(
  waiver: Assessment['waivers'][number],
  claims: readonly ClaimStatus[],
  style: Style,
): string {
  const line = `  ${plainLine(`${describeWaiver(waiver)}: ${waiver.reason}`)}`;
  if (waiver.used) return line;
  const matches = pathMatcher([waiver.case]);
  const own = claims.filter(
    ({ id, host }) => matches(id) && `${waiver.host ?? host}@`.startsWith(`${host}@`),
  );
  if (own.length === 0) return `${line} ${style.yellow('(matches no case)')}`;
  const fallsShort = own.some(({ status }) => status === 'failed' || status === 'partial');
  return `${line} ${fallsShort ? style.yellow('(does not match every error)') : style.dim(`(${whyUnused(waiver)})`)}`;
}

function renderLayer(layer: LayerStatus, all: readonly ClaimStatus[], style: Style): string[] {
  const claims = all
    .filter((claim) => claim.layer === layer.layer)
    .sort((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status));
  // One edit makes every claim stale for the same reason, which is said once.
  const alike = groupBy(claims, ({ status, reason }) => (status === 'verified' ? status : reason));
  const lines = [...alike.values()].flatMap((group) => renderGroup(group, style));
  const empty = [`  ${paintStatus('unverified', style)}  ${describeEmptyLayer(layer)}`];
  return section(LAYERS[layer.layer].title, claims.length === 0 ? empty : lines, style);
}

function renderGroup(group: readonly ClaimStatus[], style: Style): string[] {
  const { status, reason } = group[0] as ClaimStatus;
  const [mark, indent] = [`  ${paintStatus(status, style)}  `, ' '.repeat(14)];
  const names = group.map(nameOf);
  const listed = names.length > MOST_NAMED ? [`${count(names.length, 'claim')}: ${listSome(names)}`] : names;
  return [
    ...listed.map((name) => mark + name),
    ...(status === 'verified' ? [] : [indent + style.dim(plainLine(reason))]),
  ];
}

function nameOf(claim: ClaimStatus): string {
  const cell = cellOf(claim).filter((part) => part !== 'tree');
  const trials =
    claim.trials > 1 && claim.status === 'verified' ? ` (${claim.passed} of ${claim.trials})` : '';
  return plainLine(`${claim.id}${cell.length > 0 ? ` on ${cell.join(', ')}` : ''}${trials}`);
}

function paintStatus(status: Status, style: Style): string {
  const paint = {
    verified: style.green,
    failed: style.red,
    partial: style.yellow,
    unverified: style.yellow,
    waived: style.cyan,
  };
  return paint[status](status.padEnd(10));
}
