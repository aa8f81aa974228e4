// What is wrong with the keys that only a prompt case has.
import type { CaseSource, Expect, Matcher } from '../../core/generated/types.js';
import type { CaseFault } from './case-faults.js';

const TURN_TYPES = ['say', 'exec', 'tool'] as const;

export function promptFaults(source: CaseSource): CaseFault[] {
  return [...scriptFaults(source), ...skillFaults(source.expect ?? {}), ...inputFaults(source.expect ?? {})];
}

/** Each matcher below `expect.tools`, with its path. */
export function toolMatchers({ tools = {} }: Expect): [string[], Matcher | undefined][] {
  return (['called', 'not_called'] as const).flatMap((key) =>
    (tools[key] ?? []).map((tool, index): [string[], Matcher | undefined] => [
      ['tools', key, String(index), 'input'],
      typeof tool === 'string' ? undefined : tool.input,
    ]),
  );
}

function inputFaults(expect: Expect): CaseFault[] {
  return toolMatchers(expect)
    .filter(([, matcher]) => matcher?.snapshot !== undefined)
    .map(([path]) => ({
      path: ['expect', ...path, 'snapshot'],
      message: "a tool's input cannot have a snapshot, since many calls are matched against it",
      next: 'Use equals or contains.',
    }));
}

function scriptFaults(source: CaseSource): CaseFault[] {
  if (!source.script) return [];
  const ofBehavior = (['layer', 'dimension'] as const)
    .filter((key) => source[key] !== undefined)
    .map((key) => ({
      path: [key],
      message: `${key} does not apply to a case with a script`,
      next: 'Remove it: a script is Host evidence, and says nothing of how a model behaves.',
    }));
  const ofTurns = source.script.flatMap((turn, index) => {
    const path = ['script', String(index)];
    const given = TURN_TYPES.filter((type) => turn[type] !== undefined);
    if (given.length !== 1) {
      const message = `a turn needs exactly one of say, exec and tool, and this has ${given.join(' and ') || 'none'}`;
      return {
        path,
        message,
        next: 'Write each as a turn of its own, as in [{exec: git push}, {say: Done.}].',
      };
    }
    return turn.input && turn.tool === undefined
      ? { path: [...path, 'input'], message: 'input applies only to a turn with a tool', next: 'Remove it.' }
      : [];
  });
  return [...ofBehavior, ...ofTurns];
}

function skillFaults({ skill }: Expect): CaseFault[] {
  if (typeof skill !== 'object') return [];
  return [skill.unused ?? []]
    .flat()
    .filter((name) => [skill.used].flat().includes(name))
    .map((name) => ({
      path: ['expect', 'skill', 'unused'],
      message: `the skill ${name} is expected to be both used and unused`,
      next: 'Remove it from one of the two.',
    }));
}
