import type { GoalBlessAnswer, GoalJudgeAnswer, ScoredCriterion } from '../answers/judge.js';
import { shortDigest } from '../../core/digest.js';
import type { Reading, Release } from '../../core/generated/types.js';
import { printable } from '../../core/text.js';
import { renderSection, renderWarnings, section } from '../../publish/report/terminal/sections.js';
import type { Style } from '../../publish/report/terminal/style.js';

export function renderJudgement(answer: GoalJudgeAnswer, style: Style): string[] {
  const { verdict, stop, thresholds, criteria, failures, drift } = answer;
  const paint = answer.ok ? style.green : verdict === 'ROLLBACK' ? style.red : style.yellow;
  return [
    `${style.bold('Goal:')} ${printable(answer.goal)}`,
    `Iteration ${answer.iteration} of ${answer.budget}: ${treeLabel(answer.candidate)} against the blessed ${treeLabel(answer.blessed)}`,
    ...renderSection('Criteria', criteria.map(criterionRow), style),
    ...renderSection('Failure conditions', failures.map(failureRow), style),
    ...outputSections([...criteria, ...failures], style),
    ...renderSection(
      'Drift',
      drift.map(({ id, question, answer: given, supplied }) => [id, given, marked(question, supplied)]),
      style,
    ),
    ...changeLines(
      'The contract was edited after it was blessed. The blessed one was applied.',
      answer.contractChanges,
      style,
    ),
    ...renderWarnings(answer.warnings, style),
    '',
    `${style.bold('Score:')} ${answer.score} (accept at ${thresholds.accept}, stop at ${thresholds.stop}, roll back below ${thresholds.rollback})`,
    `${style.bold('Verdict:')} ${paint(stop ? `${verdict} (${stop})` : verdict)}, by rule ${answer.rule}, confidence ${answer.confidence}`,
    printable(answer.reasoning),
    printable(answer.next),
  ];
}

export function renderBlessing(answer: GoalBlessAnswer, style: Style): string[] {
  const { blessed, criteria, failures } = answer;
  return [
    `${style.bold('Goal:')} ${printable(answer.goal)}`,
    ...renderSection(
      'Criteria',
      criteria.map((reading) => [reading.name, readingText(reading)]),
      style,
    ),
    ...renderSection('Failure conditions', failures.map(failureRow), style),
    ...outputSections([...criteria, ...failures], style),
    ...changeLines(
      'The contract differs from the one that was blessed before.',
      answer.contractChanges,
      style,
    ),
    ...renderWarnings(answer.warnings, style),
    '',
    `${style.green('Blessed')} ${treeLabel(blessed)}${blessed.archive ? ', kept as an archive in the evidence' : ''}`,
    'Make a change, then: proofledger goal judge',
  ];
}

function outputSections(readings: readonly Reading[], style: Style): string[] {
  return readings.flatMap(({ name, detail, supplied }) => {
    const lines = supplied ? [] : printable(detail).split('\n').slice(1);
    return section(
      `Output of ${printable(name)}`,
      lines.map((line) => `  ${line}`),
      style,
    );
  });
}

function changeLines(title: string, changes: readonly string[], style: Style): string[] {
  return changes.length === 0
    ? []
    : ['', style.yellow(title), ...changes.map((change) => `  ${printable(change)}`)];
}

function criterionRow(criterion: ScoredCriterion): string[] {
  const { name, score, weight, change, met, kind, blessed, target } = criterion;
  const cells = [name, `${score.toFixed(2)} x ${weight}`];
  if (met === null) return [...cells, 'unmeasured', `${summaryOf(criterion)} (low confidence)`];
  const status = met ? 'met' : score > 0 ? 'partly met' : 'not met';
  const was = blessed === null || kind === 'supplied' ? '' : `blessed: ${valueText(blessed)}`;
  const context = [was, target === undefined ? '' : `target: ${target}`].filter(Boolean).join(', ');
  const seen = `${readingText(criterion)}${context && ` (${context})`}`;
  return [...cells, change === 'unknown' ? status : `${status}, ${change}`, seen];
}

function failureRow(reading: Reading): string[] {
  const { name, value, supplied } = reading;
  if (value === null) return [name, 'unmeasured', summaryOf(reading)];
  return [name, value ? 'held' : 'FIRED', value && !supplied ? '' : summaryOf(reading)];
}

function readingText(reading: Reading): string {
  const { value, supplied } = reading;
  if (value === null) return `unmeasured: ${summaryOf(reading)}`;
  if (supplied) return summaryOf(reading);
  return value === false ? `failed: ${summaryOf(reading)}` : valueText(value);
}

/** A command's output is left for a section of its own. */
function summaryOf({ detail, supplied }: Reading): string {
  return supplied ? marked(detail, supplied) : (detail.split('\n')[0] ?? '');
}

function valueText(value: number | boolean): string {
  return typeof value === 'number' ? String(value) : value ? 'passed' : 'failed';
}

function marked(text: string, supplied: boolean): string {
  return supplied ? `${text} (supplied, low confidence)` : text;
}

function treeLabel({ digest, commit, dirty }: Release): string {
  const from = commit === null ? '' : ` (commit ${commit.slice(0, 12)}${dirty ? ', edited' : ''})`;
  return `tree ${shortDigest(digest)}${from}`;
}
