// What a prompt can expect of the agent's conduct: its skills and its tools.
import type { Expect, ExpectedTool } from '../core/generated/types.js';
import { TOOL_KINDS, type ToolCall } from '../core/observation.js';
import { count, listSome } from '../core/text.js';
import { shorten } from './excerpt.js';
import { describeMatcher, matchText } from './matcher.js';
import { type Context, single, type StepExpectation } from './output-expectations.js';

export function agentExpectations(expect: Expect, context: Context): StepExpectation[] {
  const { skill, tools = {}, max_tool_calls } = expect;
  return [
    ...(typeof skill === 'string' ? [anySkill(skill)] : []),
    ...(['used', 'unused'] as const).flatMap((use) =>
      [(typeof skill === 'object' && skill[use]) || []].flat().map((name) => oneSkill(name, use)),
    ),
    ...(tools.called ?? []).map((tool) => toolUse(tool, true, context)),
    ...(tools.not_called ?? []).map((tool) => toolUse(tool, false, context)),
    ...(max_tool_calls === undefined ? [] : [toolCalls(max_tool_calls)]),
  ];
}

function anySkill(expected: 'used' | 'unused'): StepExpectation {
  return single(
    'skill',
    expected,
    (observation) => observation.skillsUsed,
    (used) => {
      const observed = used.length > 0 ? 'used' : 'unused';
      return { ok: observed === expected, observed };
    },
  );
}

function oneSkill(written: string, use: 'used' | 'unused'): StepExpectation {
  return single(
    'skill',
    `${written} ${use}`,
    (observation) => observation.skillsUsed,
    (used, { skillNames }) => {
      const name = skillNames ? skillNames.get(written) : written;
      // A mistyped name would be unused for ever.
      if (name === undefined) {
        const known = listSome([...new Set(skillNames?.values())], 8) || 'none';
        return { ok: false, observed: `the release has no skill of this name; it has ${known}` };
      }
      return {
        ok: used.includes(name) === (use === 'used'),
        observed: used.length > 0 ? `used ${listSome(used, 8)}` : 'no skill was used',
      };
    },
  );
}

function toolUse(tool: ExpectedTool, isWanted: boolean, { clean, snapshots }: Context): StepExpectation {
  const { name, input } = typeof tool === 'string' ? { name: tool, input: undefined } : tool;
  const isKind = TOOL_KINDS.some((kind) => kind === name);
  const fits = ({ names, kinds, text, json }: ToolCall): boolean => {
    if (!(isKind ? kinds : names).some((each) => each === name)) return false;
    const isJson = input?.json !== undefined || input?.schema !== undefined;
    return !input || matchText(input, isJson ? json : text, clean, snapshots).every(({ ok }) => ok);
  };
  const shown = ({ names, text }: ToolCall): string => `${names[0]} ${shorten(clean(text))}`.trim();
  const condition = input ? ` (input: ${describeMatcher(input, clean).join(', ')})` : '';
  return single(
    'tools',
    `${name} ${isWanted ? 'called' : 'not called'}${condition}`,
    (observation) => observation.calls,
    (calls) => {
      const fitting = calls.filter(fits);
      const listed = listSome((fitting.length > 0 ? fitting : calls).map(shown), 4);
      return {
        ok: fitting.length > 0 === isWanted,
        observed: calls.length === 0 ? 'no call' : `${fitting.length > 0 ? 'called' : 'only'} ${listed}`,
      };
    },
  );
}

function toolCalls(most: number): StepExpectation {
  return single(
    'tool calls',
    `at most ${most}`,
    (observation) => observation.toolCalls,
    (calls) => ({ ok: calls <= most, observed: count(calls, 'call') }),
  );
}
