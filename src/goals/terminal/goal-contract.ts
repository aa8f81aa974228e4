import type { GoalContractAnswer, ResolvedContract } from '../answers/judge.js';
import type { GoalContract, GoalCriterion } from '../../core/generated/types.js';
import { count, printable } from '../../core/text.js';
import { renderSection, renderWarnings } from '../../publish/report/terminal/sections.js';
import type { Style } from '../../publish/report/terminal/style.js';

type Compiled = Extract<GoalContractAnswer, { ok: true }>;

export function renderContract(answer: Compiled, style: Style): string[] {
  const { contract } = answer;
  const { constraints = [], preferences = [], criteria, failures = [] } = contract;
  const section = (title: string, rows: string[][]): string[] => renderSection(title, rows, style);
  return [
    `${style.bold('Goal:')} ${printable(contract.goal)}`,
    ...section(
      'Hard constraints',
      constraints.map((clause) => [clause]),
    ),
    ...section(
      'Preferences',
      preferences.map((clause) => [clause]),
    ),
    ...section(
      'Criteria',
      criteria.map((each) => [each.name, `weight ${each.weight ?? 1}`, howScored(each)]),
    ),
    ...section(
      'Failure conditions',
      failures.map(({ name, unless }) => [
        name,
        unless ? `unless: ${unless}` : 'judged by you: --held or --violated',
      ]),
    ),
    ...section('Tolerances', toleranceRows(contract)),
    ...section('When it ends', endRows(answer)),
    ...renderWarnings(answer.warnings, style),
  ];
}

function howScored({ check, measure, direction, target }: GoalCriterion): string {
  if (check) return `check: ${check}`;
  if (!measure) return 'scored by you: --score and --evidence';
  return `${direction} is better, ${target === undefined ? 'no target' : `target ${target}`}: ${measure}`;
}

function toleranceRows({ tolerances = {} }: GoalContract): string[][] {
  return Object.entries<string>({ ...tolerances }).map(([key, value]) => [
    key.replace('_vs_', ' against '),
    value,
  ]);
}

function endRows({ contract, thresholds, budget, patience }: ResolvedContract): string[][] {
  const { accept, stop, rollback } = thresholds;
  return [
    ['risk', `${contract.risk}: accept at ${accept}, stop at ${stop}, roll back below ${rollback}`],
    ['budget', `${count(budget, 'iteration')}, or ${patience} in a row with no improvement`],
  ];
}
