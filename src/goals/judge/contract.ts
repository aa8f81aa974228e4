import { join } from 'node:path';
import { findYaml } from '../../plan/config/find-yaml.js';
import type { Project } from '../../plan/config/project.js';
import { errorAt, type YamlFile } from '../../plan/config/yaml-file.js';
import { parseYaml, validateYaml } from '../../plan/config/yaml.js';
import { ProofError } from '../../core/errors.js';
import { shownPath } from '../../core/folders.js';
import type { GoalContract, GoalCriterion } from '../../core/generated/types.js';
import { readText } from '../../core/read-text.js';

export async function loadContract({ dir, cwd }: Project): Promise<GoalContract> {
  const path = findYaml(join(dir, 'goal'), cwd);
  if (!path) {
    throw new ProofError(
      'goal-missing',
      'there is no goal.yaml here',
      'Write one with: proofledger goal contract "GOAL"',
    );
  }
  const shownAs = shownPath(cwd, path);
  return parseContract(await readText(path, shownAs), shownAs);
}

export function parseContract(text: string, shownAs: string): GoalContract {
  const file = validateYaml(parseYaml(text, shownAs), 'goal');
  refuseDoubledNames(file);
  for (const [index, criterion] of file.value.criteria.entries()) {
    const fault = faultIn(criterion);
    if (fault)
      throw errorAt(file, ['criteria', index], `the criterion "${criterion.name}" ${fault[0]}`, fault[1]);
  }
  return file.value;
}

/** `--evidence NAME=TEXT` serves both lists, so a name is unique across them. */
function refuseDoubledNames(file: YamlFile<GoalContract>): void {
  const names = new Set<string>();
  for (const list of ['criteria', 'failures'] as const) {
    for (const [index, { name }] of (file.value[list] ?? []).entries()) {
      const next = 'Give each criterion and failure condition its own name.';
      if (names.has(name)) throw errorAt(file, [list, index], `duplicate name "${name}"`, next);
      names.add(name);
    }
  }
}

function faultIn(criterion: GoalCriterion): [message: string, next: string] | undefined {
  const { check, measure, direction } = criterion;
  if (check && measure) return ['has both a check and a measure', 'Split it in two.'];
  if (measure)
    return direction ? undefined : ['needs a direction', 'Add direction: lower or direction: higher.'];
  const stray = (['direction', 'target', 'tolerance'] as const).find((key) => criterion[key] !== undefined);
  return stray && [`has a ${stray} but no measure`, `Add a measure, or remove the ${stray}.`];
}
