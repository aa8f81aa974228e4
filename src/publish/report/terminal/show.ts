import { stringify } from 'yaml';
import type { ShowAnswer, ShownEvidence } from '../../answers/ledger.js';
import { count, cutMiddle, printable } from '../../../core/text.js';
import { plainLine } from '../plain-text.js';
import { renderDamage } from './ledger-findings.js';
import { paintOutcome } from './log.js';
import type { Style } from './style.js';

/** Of one evidence file. The path is shown for the rest. */
const MOST_CHARACTERS = 16_000;

export function renderShow(answer: ShowAnswer, style: Style): string[] {
  const { index, id, type, summary, signer, role, trusted, retired, merged, predicate } = answer;
  const signerStatus = [
    role,
    trusted ? 'trusted' : style.yellow('untrusted'),
    ...(retired ? [style.yellow('retired since')] : []),
  ];
  return [
    `${style.bold(`Record ${index}, ${plainLine(type)}:`)} ${paintOutcome(plainLine(summary), style)}`,
    `  id      ${id}`,
    `  signer  ${signer} (${signerStatus.join(', ')})`,
    ...(merged ? [`  merged  from ${plainLine(merged.from)}`] : []),
    '',
    ...indented(stringify(predicate, { lineWidth: 0, aliasDuplicateObjects: false })),
    ...answer.evidence.flatMap((evidence) => ['', ...renderEvidence(evidence, style)]),
    ...renderDamage(answer.findings, style),
  ];
}

function renderEvidence(
  { label, digest, status, reason, path, bytes, text }: ShownEvidence,
  style: Style,
): string[] {
  const title = `${style.bold(`Evidence ${plainLine(label)}`)} ${digest}`;
  if (status === 'withheld') return [title, style.yellow(`  withheld: ${plainLine(reason ?? '')}`)];
  if (status !== 'present') return [title, style.red(`  ${status}: the ledger is damaged`)];
  const place = style.dim(`  ${count(bytes ?? 0, 'byte')} in ${plainLine(path ?? '')}`);
  return [title, place, ...(text ? indented(cutMiddle(text, MOST_CHARACTERS)) : [])];
}

function indented(text: string): string[] {
  return printable(text.replaceAll('\r\n', '\n').trimEnd())
    .split('\n')
    .map((line) => `  ${line}`);
}
