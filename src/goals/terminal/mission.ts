import type { MissionEvalAnswer, MissionValidateAnswer } from '../answers/mission.js';
import { count, printable } from '../../core/text.js';
import { renderWarnings } from '../../publish/report/terminal/sections.js';
import type { Style } from '../../publish/report/terminal/style.js';

export function renderMissionValidation(
  { file, total, unbound }: MissionValidateAnswer,
  style: Style,
): string[] {
  const valid = `${printable(file)} is ${style.green('valid')}: ${count(total, 'criterion', 'criteria')}`;
  return [unbound === 0 ? valid : `${valid}, ${unbound} with no ref or eval, which will stay pending`];
}

export function renderMissionEvaluation(answer: MissionEvalAnswer, style: Style): string[] {
  const { ok, summary, criteria, changes, warnings, untested } = answer;
  return [
    style.bold((ok ? style.green : style.red)(summary)),
    ...criteria.flatMap(({ criterion, status, reason }) => {
      const text = indented(criterion);
      if (status === 'pass') return `${style.green('[x]')} ${text}`;
      return [
        `[ ] ${text}`,
        `    ${(status === 'fail' ? style.red : style.yellow)(`${status}:`)} ${indented(reason)}`,
      ];
    }),
    ...listed(style.yellow('Changed since the last failing evaluation'), changes),
    ...renderWarnings(warnings, style),
    ...listed(style.bold('Untested'), untested),
  ];
}

function listed(title: string, items: readonly string[]): string[] {
  return items.length === 0 ? [] : ['', title, ...items.map((text) => `  - ${indented(text)}`)];
}

function indented(text: string): string {
  return printable(text.trim()).replaceAll('\n', '\n    ');
}
