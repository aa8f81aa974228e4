import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findYaml } from '../../plan/config/find-yaml.js';
import { errorAt, type YamlFile } from '../../plan/config/yaml-file.js';
import { parseYaml, validateYaml } from '../../plan/config/yaml.js';
import { ProofError } from '../../core/errors.js';
import { shownPath } from '../../core/folders.js';
import type { Mission, MissionEval, MissionFile } from '../../core/generated/types.js';
import { isObject } from '../../core/json.js';
import { nearestName } from '../../core/nearest.js';
import { readText } from '../../core/read-text.js';
import { count, listSome } from '../../core/text.js';

const NEEDED: Readonly<Record<MissionEval['type'], readonly (keyof MissionEval)[]>> = {
  automated: ['command', 'pass_criteria'],
  manual: ['description'],
  'llm-eval': ['pass_criteria'],
  'llm-judge': ['pass_criteria'],
};

/** Reads and checks the mission in `dir`. It runs nothing. */
export async function loadMission(dir: string, cwd: string): Promise<{ mission: Mission; file: string }> {
  if (statSync(dir, { throwIfNoEntry: false })?.isFile()) {
    const next = `Name the folder that holds mission.yaml: ${shownPath(cwd, dirname(dir)) || '.'}`;
    throw new ProofError('usage', `${shownPath(cwd, dir)} is a file, not a folder`, next);
  }
  const path = findYaml(join(dir, 'mission'), cwd);
  if (!path) {
    const next = 'Name the folder that holds it, or write one with a title, a goal and done_when.';
    throw new ProofError('mission-missing', `there is no ${shownPath(cwd, join(dir, 'mission.yaml'))}`, next);
  }
  const shownAs = shownPath(cwd, path);
  const parsed = parseYaml(await readText(path, shownAs), shownAs);
  refuseOtherFormat(parsed);
  const file = validateYaml(parsed, 'mission');
  checkEvals(file);
  checkRefs(file);
  return { mission: file.value.mission, file: shownAs };
}

/** The two halves of a `file-contains` value. */
export function splitContains(value: string): { path: string; text: string } {
  const [path = '', ...rest] = value.split('::');
  return { path: path.trim(), text: rest.join('::') };
}

function refuseOtherFormat(file: YamlFile): void {
  const { value } = file;
  if (isObject(value) && isObject(value['mission'])) return;
  const keys = isObject(value) ? Object.keys(value) : [];
  const found = keys.includes('mission')
    ? '"mission" is not a mapping'
    : `it has no root key "mission"${keys.length > 0 ? `, but ${listSome(keys)}` : ''}`;
  const next = 'A mission has the one root key "mission", with title, goal and done_when below it.';
  throw errorAt(
    file,
    [],
    `this is not in the mission-spec format, and may be another tool's file: ${found}`,
    next,
  );
}

function checkEvals(file: YamlFile<MissionFile>): void {
  const names = new Set<string>();
  for (const [index, entry] of (file.value.mission.evals ?? []).entries()) {
    const { name, type } = entry;
    const at = ['mission', 'evals', index];
    if (names.has(name))
      throw errorAt(file, at, `duplicate eval name "${name}"`, 'Give each eval its own name.');
    names.add(name);
    if (type !== 'automated' && /(?:^|[/\\])\.\.[/\\]/.test(name)) {
      throw errorAt(
        file,
        at,
        `the verdict file of "${name}" would lie outside .mission/evals`,
        'Rename the eval.',
      );
    }
    const missing = NEEDED[type].find((key) => !entry[key]?.trim());
    if (missing) throw errorAt(file, at, `the ${type} eval "${name}" needs the key "${missing}"`, 'Add it.');
  }
}

function checkRefs(file: YamlFile<MissionFile>): void {
  const { done_when: criteria, done_when_refs: refs = [], evals = [] } = file.value.mission;
  const names = evals.map(({ name }) => name);
  const bound = new Set<number>();
  for (const [place, { index, kind, value }] of refs.entries()) {
    const fault = (key: string, message: string, next: string): ProofError =>
      errorAt(file, ['mission', 'done_when_refs', place, key], message, next);
    if (index >= criteria.length) {
      const message = `index ${index} is out of range: done_when has ${count(criteria.length, 'criterion', 'criteria')}`;
      throw fault('index', message, 'Count from 0.');
    }
    if (bound.has(index)) throw fault('index', `duplicate index ${index}`, 'Give each criterion one ref.');
    bound.add(index);
    if (kind === 'eval-ref' && !names.includes(value)) {
      const next = names.length > 0 ? `Did you mean "${nearestName(value, names)}"?` : 'Add it under evals.';
      throw fault('value', `no eval is named "${value}"`, next);
    }
    const { path, text } = splitContains(value);
    if (kind === 'file-contains' && (path === '' || text.trim() === '')) {
      const message = `file-contains has an empty ${path === '' ? 'path' : 'text'}`;
      throw fault('value', message, 'Write path::text, such as README.md::Install.');
    }
  }
}
