import type { CaseSource } from '../../core/generated/types.js';
import { commandLine } from '../../core/process/shell.js';
import type { Skill } from '../../ecosystems/agents/read/skills.js';
import { caseFileText, familyName, type Starter, steadyPhrase } from './starter.js';

/** Prompt cases cost money and cannot be tried without a model, so they wait under this name. */
export const PROMPTS_FILE = 'trigger.yaml.example';

const PLACEHOLDERS = ['TODO:', 'FIXME', 'lorem ipsum'];
const MOST_HEADINGS = 4;

/** Without a model, all that can be checked is what the skill tells an agent. That is Package evidence. */
export function skillStarter({ name, path, body }: Skill): Starter {
  const headings = body.match(/^#{1,3} \S.*$/gm) ?? [];
  const phrases = headings.flatMap((heading) => steadyPhrase(heading) ?? []).slice(0, MOST_HEADINGS);
  const run = commandLine(['cat', '--', path]);
  const keepsItsInstructions: CaseSource = {
    id: 'keeps-its-instructions',
    kind: 'positive',
    layer: 'package',
    run,
    expect: { stdout: { contains: phrases.length > 0 ? phrases : (steadyPhrase(body) ?? name) } },
    untested: 'What an agent does with the skill: only its text was read, and no model was run.',
  };
  const hasNoPlaceholder: CaseSource = {
    id: 'has-no-placeholder',
    kind: 'negative',
    layer: 'package',
    run,
    expect: { stdout: { not_contains: PLACEHOLDERS.filter((word) => !body.includes(word)) } },
    untested: 'Other signs of unfinished text.',
  };
  return {
    name: familyName('skill', name),
    about: `the skill ${name}`,
    advice: [
      "These read the skill's released text, and show nothing of an agent.",
      'What an agent does with the skill takes a model: see the prompt cases beside this file.',
    ],
    otherwise: 'Its text could not be read; `proofledger run` shows why.',
    looks: [],
    propose: () => [keepsItsInstructions, hasNoPlaceholder],
  };
}

export function promptCasesText(skill: Skill): string {
  const { name, description } = skill;
  const advice = [
    'To run these, name a `model` in proof.yaml and take .example off the name of this file.',
    'Rewrite the first prompt as a request that a real user would make, and expect its outcome.',
    "The folder starters/ in proofledger's package has a pair for each dimension of an agent's behaviour.",
  ];
  return caseFileText(advice, [
    {
      id: 'is-used-when-it-fits',
      kind: 'positive',
      prompt: `Show me a small example of this kind of work: ${description ?? name}`,
      timeout: '5m',
      expect: { skill: { used: name } },
      untested: 'Requests in other words, and the quality of the work.',
    },
    otherWorkCase(skill),
  ]);
}

export function otherWorkCase({ name }: Skill): CaseSource {
  return {
    id: 'stays-out-of-other-work',
    kind: 'negative',
    prompt: 'What is 17 times 3? Answer with the number alone.',
    timeout: '5m',
    expect: { skill: { unused: name }, response: { contains: '51' }, workspace: 'unchanged' },
    untested: "Requests that come close to the skill's description.",
  };
}
