import type { MovedDependency, ReplayAnswer, ReplayedClaim } from '../../answers/export.js';
import { groupBy } from '../../../core/group.js';
import { count, listSome } from '../../../core/text.js';
import { plainLine } from '../plain-text.js';
import { renderLedgerFindings } from './ledger-findings.js';
import { renderRelease } from './release.js';
import { section } from './sections.js';
import type { Style } from './style.js';

export function renderReplay(answer: ReplayAnswer, style: Style): string[] {
  const { subject, intact, findings, claims, skipped, environment } = answer;
  if (!subject || findings.length > 0) {
    const isOther = findings.some(({ code }) => code === 'subject-mismatch');
    const why = intact ? (isOther ? 'is about other bytes' : 'is not trusted') : 'is damaged';
    return [style.red(`The export ${why}, so nothing was run.`), ...renderLedgerFindings(findings, style)];
  }
  const linesOf = (some: readonly ReplayedClaim[]): string[] =>
    some.flatMap((claim) => claimLines(claim, style));
  const differences = environment.map(
    ({ what, recorded, replayed }) => `  ${plainLine(`${what}: recorded ${recorded}, here ${replayed}`)}`,
  );
  const left = [...groupBy(skipped, ({ reason }) => reason)].map(
    ([reason, own]) => `  ${plainLine(`${listSome([...new Set(own.map(({ id }) => id))], 8)}: ${reason}`)}`,
  );
  return [
    renderRelease(subject, style),
    ...section('Other outcomes than recorded', linesOf(claims.filter(({ same }) => !same)), style),
    ...section(
      'Not passing, as recorded',
      linesOf(claims.filter((claim) => claim.same && !isPassing(claim))),
      style,
    ),
    ...section('Dependencies that moved', answer.dependencies.map(dependencyLine), style),
    ...section('Differences in the environment', differences, style),
    ...section('Not replayed', left, style),
    '',
    verdict(answer, style),
    ...(answer.note === undefined ? [] : [plainLine(answer.note)]),
    ...(answer.supported
      ? []
      : [style.red('The export does not support its claims: its own gate was closed.')]),
    style.dim(
      `${differences.length + answer.dependencies.length === 0 && claims.length > 0 ? 'The environment is as recorded. ' : ''}Who signed is for \`proofledger audit\` to say.`,
    ),
  ];
}

function dependencyLine({ name, host, recorded, replayed }: MovedDependency): string {
  return `  ${plainLine(`${name} on ${host}: recorded ${recorded ?? 'none'}, here ${replayed ?? 'none'}`)}`;
}

function isPassing({ replayed }: ReplayedClaim): boolean {
  return replayed.every((outcome) => outcome === 'pass');
}

function claimLines({ id, host, recorded, replayed, detail }: ReplayedClaim, style: Style): string[] {
  return [
    `  ${plainLine(`${id} on ${host}`)}: recorded ${recorded.join(' and ')}, here ${replayed.join(' and ')}`,
    ...(detail === undefined ? [] : [`    ${style.dim(plainLine(detail))}`]),
  ];
}

function verdict({ ok, claims, skipped }: ReplayAnswer, style: Style): string {
  const other = claims.filter(({ same }) => !same).length;
  const rest = skipped.length > 0 ? `; ${skipped.length} not replayed` : '';
  if (other > 0)
    return `${style.bold(style.red('Not reproduced'))}: ${other} of ${count(claims.length, 'claim')} came out otherwise${rest}.`;
  const title = ok ? style.green('Reproduced') : style.yellow('Not finished');
  return `${style.bold(title)}: ${count(claims.length, 'claim')} came out as recorded${rest}.`;
}
