import type { CriterionView, GoalReport, GoalView, TaskView } from '../answers/acceptance.js';
import { printable } from '../../core/text.js';
import type { Colour, Style } from '../../publish/report/terminal/style.js';

type Row = [state: string, id: string, text: string, ...details: string[]];

const COLOURS: Readonly<Record<string, Colour>> = {
  confirmed: 'green',
  completed: 'green',
  failed: 'red',
};
const STATE_WIDTH = 'self-claimed'.length;

export function renderGoal(report: GoalReport, style: Style): string[] {
  const { goal, criteria, taskPlan, unfinished, allowed, reason } = report;
  const verdict = allowed
    ? style.green('The goal can be completed.')
    : style.red('The goal cannot be completed.');
  return [
    ...(goal ? [style.bold(`Goal: ${nameOf(goal)}`), ''] : []),
    ...section('Criteria', criteria.map(criterionRow), style),
    ...section('Tasks', taskPlan.map(taskRow), style),
    ...section('Other goals, unfinished', unfinished.map(goalRow), style),
    goal ? `${verdict} ${printable(reason)}` : printable(reason),
  ];
}

function section(heading: string, rows: readonly Row[], style: Style): string[] {
  if (rows.length === 0) return [];
  const width = Math.max(...rows.map(([, id]) => oneLine(id).length));
  const lines = rows.flatMap(([state, id, text, ...details]) => [
    `  ${style[COLOURS[state] ?? 'yellow'](state.padEnd(STATE_WIDTH))}  ${oneLine(id).padEnd(width)}  ${oneLine(text)}`,
    ...details.map((line) => style.dim(`${' '.repeat(STATE_WIDTH + 6)}${printable(line).slice(0, 160)}`)),
  ]);
  return [heading, ...lines, ''];
}

function criterionRow(criterion: CriterionView): Row {
  const { id, description, status, required, selfClaimed, stale, evidence = '', amendReason } = criterion;
  const pass = selfClaimed ? 'self-claimed' : stale ? 'stale' : 'confirmed';
  const notes = [required ? '' : ' (optional)', amendReason ? ` (added later: ${amendReason})` : ''];
  const why = status === 'failed' || status === 'blocked' ? evidence.split('\n').filter(Boolean) : [];
  const shown = why.length > 6 ? [...why.slice(0, 2), '...', ...why.slice(-3)] : why;
  return [status === 'passed' ? pass : status, id, description + notes.join(''), ...shown];
}

function taskRow({ status, id, description }: TaskView): Row {
  return [status, id, description];
}

function goalRow({ abandoned, abandonmentAcceptedBy: key, id, title }: GoalView): Row {
  return [abandoned ? 'abandoned' : 'open', id, title, ...(key ? [`accepted by ${key}`] : [])];
}

function nameOf({ id, title }: GoalView): string {
  return title ? `${oneLine(title)} (${oneLine(id)})` : oneLine(id);
}

function oneLine(text: string): string {
  return printable(text).replaceAll(/\s+/g, ' ');
}
