import { posix } from 'node:path';
import { withoutInlineCiCommands } from '../../core/ci-commands.js';
import type { Finding } from '../../core/generated/types.js';
import { releaseLabel } from '../../core/subject.js';
import { hasErrors } from '../../core/wording.js';
import {
  type CitedClaim,
  citedClaims,
  claimLabel,
  faultsOf,
  statusAboveFaults,
  tellingResult,
} from './claims.js';
import { headlineOf } from './headline.js';
import { plainText } from './plain-text.js';
import { toolsSentence } from './tools.js';
import type { ReportView } from './view.js';
import { describeWaiver } from './wording.js';

type Level = 'error' | 'warning' | 'notice';

/** GitHub's workflow commands, worst first. `folder` leads from the repository's root to the project. */
export function renderAnnotations(view: ReportView, folder: string): string {
  const { tone, title, summary } = headlineOf(view);
  const { ok, unmet, waivers } = view.assessment;
  const level = tone === 'verified' ? 'notice' : ok ? 'warning' : 'error';
  const lines = [
    command(level, { title: `${title}: ${releaseLabel(view.release)}` }, summary),
    ...unmet.map((requirement) => command('error', { title: 'Unmet requirement' }, requirement)),
    ...citedClaims(view).flatMap((claim) => annotate(claim, folder)),
    ...toolsSentence(view.tools ?? []).map((sentence) => command('notice', { title: 'Tools' }, sentence)),
    ...(view.comparison ? [command('notice', { title: 'What changed' }, view.comparison.summary)] : []),
    ...waivers.map((waiver) =>
      command('notice', { title: `Waiver: ${describeWaiver(waiver)}` }, waiver.reason),
    ),
  ];
  // Each cell of a matrix makes the same finding.
  return `${[...new Set(lines)].join('\n')}\n`;
}

function annotate(claim: CitedClaim, folder: string): string[] {
  const level = claim.blocks ? 'error' : 'warning';
  const findings = tellingResult(claim)?.predicate.observed_evidence.findings ?? [];
  const atFinding = ({ code, severity, message, path, line, fix }: Finding): string =>
    command(
      severity === 'error' ? level : 'warning',
      { title: `${claim.id}: ${code}`, file: path && posix.join(folder, path), line },
      `${message}\nFix: ${fix}`,
    );
  const atClaim = command(
    level,
    { title: claimLabel(claim) },
    [statusAboveFaults(claim), ...faultsOf(claim)].join('\n'),
  );
  const explained = claim.status === 'verified' || hasErrors(findings);
  return [...(explained ? [] : [atClaim]), ...findings.map(atFinding)];
}

function command(
  level: Level,
  properties: Record<string, string | number | undefined>,
  message: string,
): string {
  const pairs = Object.entries(properties)
    .filter(([, value]) => Boolean(value))
    .map(([name, value]) => `${name}=${escape(String(value), /[%\n:,]/g)}`);
  return `::${level} ${pairs.join(',')}::${escape(message, /[%\n]/g)}`;
}

/** `plainText` has already spelled out any carriage return. */
function escape(text: string, special: RegExp): string {
  return withoutInlineCiCommands(plainText(text)).replaceAll(special, encodeURIComponent);
}
