import type { AuditAnswer } from '../../answers/ledger.js';
import { shortDigest } from '../../../core/digest.js';
import { releaseLabel } from '../../../core/subject.js';
import { count } from '../../../core/text.js';
import { plainDate, plainLine } from '../plain-text.js';
import { renderLedgerFindings } from './ledger-findings.js';
import { section } from './sections.js';
import type { Style } from './style.js';

const MOST_LISTED = 10;

export function renderAudit(answer: AuditAnswer, style: Style): string[] {
  const { ledger, size, intact, findings } = answer;
  if (size === 0 && intact)
    return [`There is no ledger at ${plainLine(ledger)}. The next run starts a new one.`];
  return [
    style.bold(`Ledger ${plainLine(ledger)}`),
    ...renderQuestions(answer, style),
    ...section('Findings', renderLedgerFindings(findings, style), style),
    // Nothing is quoted from a damaged ledger.
    ...(intact
      ? [
          ...section('Trials, by release', latest(releaseLines(answer, style)), style),
          ...section('Interrupted runs', latest(interruptedLines(answer)), style),
          ...section('Withheld evidence', withheldLines(answer, style), style),
          ...section('Keys', keyLines(answer), style),
          '',
          growthLine(answer),
        ]
      : []),
  ];
}

export function yesOrNo(holds: boolean, style: Style): string {
  return holds ? style.green('yes') : style.red('no ');
}

function renderQuestions(
  { intact, trusted, size, evidence, sealer, trust }: AuditAnswer,
  style: Style,
): string[] {
  const checked = `${count(size, 'record')}, every signature and seal, and ${count(evidence, 'evidence file')} checked`;
  return [
    `  intact     ${yesOrNo(intact, style)}  ${intact ? checked : 'see the findings'}`,
    `  trusted    ${yesOrNo(trusted, style)}  ${sealer ? `the last seal names ${sealer}; trust came from ${trust.source}` : 'it has no seal'}`,
    `  supported  ${style.dim('-')}    a bare ledger makes no claims; \`proofledger gate\` judges a release`,
  ];
}

function releaseLines({ releases }: AuditAnswer, style: Style): string[] {
  return releases.map(({ runs, pass, fail, partial, ...release }) => {
    const tally = [
      `${pass} passed`,
      ...(fail > 0 ? [style.red(`${fail} failed`)] : []),
      ...(partial > 0 ? [style.yellow(`${partial} partial`)] : []),
    ];
    return `  ${shortDigest(release.digest)}  ${plainLine(releaseLabel(release))}: ${tally.join(', ')} in ${count(runs, 'run')}`;
  });
}

export function interruptedLines({ interrupted }: AuditAnswer): string[] {
  return interrupted.map(
    ({ index, date, release, recorded, planned }) =>
      `  record ${index}, ${plainLine(releaseLabel(release))}, ${plainDate(date)}: ${recorded} of ${count(planned, 'result')} recorded`,
  );
}

export function withheldLines({ withheld }: AuditAnswer, style: Style): string[] {
  return withheld.flatMap(({ digest, index, reason, present }) => [
    `  ${shortDigest(digest)}  withheld by record ${index}: ${plainLine(reason)}`,
    ...(present ? [style.yellow('    The file is still there. Run `proofledger withhold` again.')] : []),
  ]);
}

function keyLines({ keys }: AuditAnswer): string[] {
  return keys.map(({ id, role, status }) => `  ${id}  ${status === 'admitted' ? role : status}`);
}

export function growthLine({ since }: AuditAnswer): string {
  return since === null
    ? 'A rollback cannot be ruled out. Keep the output of `audit --json`, and pass it to --since next time.'
    : `The ledger only grew since the kept checkpoint, which had ${count(since, 'record')}.`;
}

export function latest(lines: readonly string[]): string[] {
  const earlier = lines.length - MOST_LISTED;
  return earlier > 0 ? [`  ${earlier} earlier ones are in --json`, ...lines.slice(earlier)] : [...lines];
}
