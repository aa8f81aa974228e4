import type { ExportAuditAnswer, ExportSummary } from '../../answers/export.js';
import { groupBy } from '../../../core/group.js';
import { releaseLabel } from '../../../core/subject.js';
import { count, listSome } from '../../../core/text.js';
import { tally } from '../claims.js';
import { plainDate, plainLine } from '../plain-text.js';
import { toolsSentence } from '../tools.js';
import { describeReadBack } from '../read-back.js';
import { describeOmitted, describePolicy } from '../wording.js';
import { growthLine, interruptedLines, latest, withheldLines, yesOrNo } from './audit.js';
import { renderAssessment } from './claims.js';
import { renderLedgerFindings } from './ledger-findings.js';
import { renderRelease } from './release.js';
import { renderWarnings, section } from './sections.js';
import type { Style } from './style.js';
import { boundaryLines } from './untested.js';
import { renderChanges } from './changes.js';

const MOST_UNTESTED = 24;

export function renderExportAudit(answer: ExportAuditAnswer, style: Style): string[] {
  const { subject, claims, findings, export: summary } = answer;
  const answers = [
    ...questions(answer, style),
    ...section('Findings', renderLedgerFindings(findings, style), style),
  ];
  const title = style.bold(`Export ${plainLine(answer.ledger)}`);
  // Nothing is quoted from a damaged export.
  const warnings = renderWarnings(answer.warnings ?? [], style);
  if (!summary || !subject) return [title, ...answers, ...warnings];
  const omission = describeOmitted(summary.omitted);
  return [
    title,
    renderRelease(subject, style),
    ...renderAssessment({ ...summary, claims }, style),
    ...renderChanges(summary.comparison, style),
    ...section('Planned, but not claimed', unclaimedLines(summary), style),
    ...section('Untested', untestedLines(answer, style), style),
    ...section('Interrupted runs', latest(interruptedLines(answer)), style),
    ...section('Withheld evidence', withheldLines(answer, style), style),
    ...section('Where it ran', placeLines(summary), style),
    ...section(
      'Read back by the publisher',
      summary.read_backs.map((seen) => `  ${plainLine(describeReadBack(seen))}`),
      style,
    ),
    ...section('What the publisher required', policyLines(summary), style),
    '',
    ...answers,
    ...currentRulesLines(summary, style),
    '',
    ...(omission ? [style.yellow(`The publisher's ${omission}`)] : []),
    subjectLine(summary),
    growthLine(answer),
    ...warnings,
  ];
}

function questions(answer: ExportAuditAnswer, style: Style): string[] {
  const { intact, trusted, supported, size, evidence, trust, keys, export: summary } = answer;
  // Whoever signs the statement chooses the claims and the waivers.
  const role = keys.find(({ id, status }) => id === summary?.signer && status === 'admitted')?.role;
  const roleNote = role === 'owner' ? '' : `, ${role ? `a ${role}` : 'no member'} of its ledger`;
  const checked = `the statement, every file, ${count(size, 'record')} and ${count(evidence, 'evidence file')} checked`;
  return [
    `  intact     ${yesOrNo(intact, style)}  ${intact ? checked : 'see the findings'}`,
    `  trusted    ${yesOrNo(trusted, style)}  ${summary ? `signed by ${summary.signer}${roleNote}; ` : ''}trust came from ${plainLine(trust.source)}`,
    `  supported  ${yesOrNo(supported, style)}  ${support(answer)}`,
    ...replayLines(answer).map((line) => `${' '.repeat(18)}${style.yellow(line)}`),
  ];
}

function support({ trusted, claims, export: summary }: ExportAuditAnswer): string {
  if (!summary) return 'a damaged export supports nothing';
  if (summary.subject_matches === false) return 'it is about other bytes than yours';
  const caveat = trusted ? '' : ', on the word of a key that is not trusted';
  const { history, unclaimed, unmet, evaluated_at } = summary;
  const besides = [
    unmet.length > 0 && `; ${count(unmet.length, 'requirement')} not met`,
    history.length > 0 && `; ${count(history.length, 'earlier failure')}`,
    unclaimed.length > 0 && `; ${unclaimed.length} planned but not claimed`,
  ];
  return `${tally(claims) || 'no claims'}, as of ${plainDate(evaluated_at)}${caveat}${besides.filter(Boolean).join('')}`;
}

function replayLines({ claims, withheld, export: summary }: ExportAuditAnswer): string[] {
  const lacking = summary?.unreplayable ?? [];
  if (lacking.length === 0) return [];
  const why = withheld.length > 0 ? 'plans were withheld' : 'plans do not hold their definitions';
  const isAll = claims.every(({ id, host }) =>
    lacking.some((claim) => claim.id === id && claim.host === host),
  );
  const ids = plainLine(listSome([...new Set(lacking.map(({ id }) => id))]));
  return [
    `${isAll ? 'Nothing can' : `${ids} cannot`} be replayed: its ${why}, so this rests on the signer's word alone.`,
  ];
}

function currentRulesLines({ rules, current_rules: today }: ExportSummary, style: Style): string[] {
  if (!today) return [];
  const title = `Version ${rules} of the gate's rules decided this. By today's version ${today.version}, the gate would be ${today.ok ? 'open' : 'closed'}`;
  return section(
    title,
    today.differences.map((text) => `  ${plainLine(text)}`),
    style,
  );
}

function unclaimedLines({ unclaimed }: ExportSummary): string[] {
  return [...groupBy(unclaimed, ({ host }) => host)].map(
    ([host, own]) =>
      `  ${plainLine(
        `on ${host}: ${listSome(
          own.map(({ id }) => id),
          8,
        )}`,
      )}`,
  );
}

/** The user's own `untested` notes come before those of the built-in cases. */
function untestedLines({ claims }: ExportAuditAnswer, style: Style): string[] {
  const boundaries = claims
    .toSorted((a, b) => Number(a.layer !== 'behavior') - Number(b.layer !== 'behavior'))
    .flatMap(({ id, untested }) => untested.map((text) => ({ id, text })));
  const lines = boundaryLines(boundaries, style).map((line) => `  - ${line}`);
  const rest = lines.length - MOST_UNTESTED;
  return rest > 0 ? [...lines.slice(0, MOST_UNTESTED), `  and ${rest} more, which --json lists`] : lines;
}

function placeLines({ environments, with: companions, tools }: ExportSummary): string[] {
  const beside = companions.length > 0 ? [`beside ${companions.map(releaseLabel).join(', ')}`] : [];
  return [...environments, ...beside, ...toolsSentence(tools)].map((line) => `  ${plainLine(line)}`);
}

function policyLines({ policy, layers }: ExportSummary): string[] {
  return describePolicy({ policy, assessment: { layers } }).map(
    ([label, value]) => `  ${label}: ${plainLine(value)}`,
  );
}

function subjectLine({ subject_matches, not_compared }: ExportSummary): string {
  if (subject_matches === null)
    return 'It was not compared with a release of yours. For that, pass --subject.';
  if (!subject_matches) return 'The subject that you named is not the one that was proved.';
  const apart =
    not_compared.length > 0
      ? `, apart from ${plainLine(not_compared.join(', '))}, which no proof covers`
      : '';
  return `The subject that you named is the one that was proved${apart}.`;
}
