import type { LedgerFinding } from '../../../ledger/entry.js';
import { plainLine } from '../plain-text.js';
import type { Style } from './style.js';

const MOST_SHOWN = 20;

/** What is wrong with a ledger, each with its code and its next step. */
export function renderLedgerFindings(findings: readonly LedgerFinding[], style: Style): string[] {
  const lines = findings
    .slice(0, MOST_SHOWN)
    .flatMap(({ code, message, next }) => [
      `  ${style.red(code)}: ${plainLine(message)}`,
      ...(next?.split('\n') ?? []).map(
        (line) => `    ${line.startsWith('  ') ? '  ' : ''}${plainLine(line.trim())}`,
      ),
    ]);
  const rest = findings.length - MOST_SHOWN;
  return rest > 0 ? [...lines, `  and ${rest} more, which \`proofledger audit --json\` lists`] : lines;
}

export function renderDamage(findings: readonly LedgerFinding[], style: Style): string[] {
  if (findings.length === 0) return [];
  const state = findings.some(({ cause }) => cause === 'git')
    ? 'Git has changed the ledger'
    : 'The ledger is damaged';
  return [
    '',
    style.red(`${state}, so nothing in it can be relied on.`),
    ...renderLedgerFindings(findings, style),
  ];
}
