import type { GateAnswer } from '../../answers/release.js';
import { tally } from '../claims.js';
import { plainDate, plainLine } from '../plain-text.js';
import { toolsSentence } from '../tools.js';
import { describeInterruption, describeOmitted } from '../wording.js';
import { renderAssessment } from './claims.js';
import { renderDamage, renderLedgerFindings } from './ledger-findings.js';
import { renderRelease, shownLedger } from './release.js';
import { renderWarnings, section } from './sections.js';
import type { Style } from './style.js';
import { wrapped } from './wrap.js';
import { renderChanges } from './changes.js';

export function renderGate(answer: GateAnswer, style: Style): string[] {
  return wrapped(linesOf(answer, style), style);
}

function linesOf(answer: GateAnswer, style: Style): string[] {
  const { ok, subject, claims, intact, findings, interrupted } = answer;
  const verdict = ok ? style.green('The gate is open') : style.red('The gate is closed');
  const omission = describeOmitted(answer.omitted);
  if (!intact)
    return [renderRelease(subject, style), ...renderDamage(findings, style), '', `${style.bold(verdict)}.`];
  return [
    renderRelease(subject, style),
    ...renderAssessment(answer, style),
    ...renderChanges(answer.comparison, style),
    ...section(
      'Interrupted runs',
      interrupted.map((run) => `  ${plainDate(run.date)}: ${describeInterruption(run)}`),
      style,
    ),
    ...section('Trust', renderLedgerFindings(findings, style), style),
    '',
    `${style.bold(verdict)}: ${tally(claims) || 'there are no claims'}.`,
    ...(omission ? [style.yellow(omission)] : []),
    ...toolsSentence(answer.tools).map(plainLine),
    ...renderBasis(answer, style),
    ...renderWarnings(answer.warnings, style),
  ];
}

function renderBasis({ ok, trust, checkpoint, ledger, claims, trusted }: GateAnswer, style: Style): string[] {
  if (checkpoint === null)
    return [`There is no ledger at ${shownLedger(ledger)}. Start with \`proofledger run\`.`];
  const lacksEvidence = trusted && claims.some(({ status, blocks }) => blocks && status === 'unverified');
  return [
    trust.advisory
      ? style.yellow('This gate is advisory: it accepted any signer, so it is no proof for a release.')
      : style.dim(`Trust came from ${trust.source}.`),
    ...(ok ? [style.dim('`proofledger report --format md` lists what these claims leave untested.')] : []),
    ...(lacksEvidence ? [`Next: \`proofledger run${hostFlags(claims)}\`, on the same subject.`] : []),
  ];
}

/** Where all that is missing is npm on other versions of Node, the host `node` can supply it. */
function hostFlags(claims: GateAnswer['claims']): string {
  const missing = claims.filter(({ status, blocks }) => blocks && status === 'unverified');
  const own = Number.parseInt(process.versions.node, 10);
  if (!missing.every(({ host, node = own }) => host === 'npm' && node !== own)) return '';
  return [...new Set(missing.map(({ node }) => ` --host node@${node}`))].join('');
}
