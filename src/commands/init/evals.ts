// Turns a skill's evals/evals.json, the format of the Agent Skills guide, into prompt cases.
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isWithin, slashedPath } from '../../core/folders.js';
import type { CaseSource } from '../../core/generated/types.js';
import { isObject, parseJsonFile, textOf } from '../../core/json.js';
import { formatLimit, LIMITS } from '../../core/limits.js';
import { readText } from '../../core/read-text.js';
import type { Skill } from '../../ecosystems/agents/read/skills.js';
import { otherWorkCase } from './skill.js';
import { caseFileText, familyName } from './starter.js';

const EVALS = 'evals/evals.json';

const ADVICE = [
  'These run once proof.yaml names a `model`. Until then they are listed as unverified.',
  'What the evals say in words is under `manual`, for `proofledger review`. Move what a program can check to `expect`.',
];

interface EvalFamily {
  /** The case file's name. */
  name: string;
  /** The evals file, from the project. */
  source: string;
  text: string;
  /** The evals' input files, by their paths from the case file. */
  inputs: Map<string, Buffer>;
}

export interface Evals {
  families: EvalFamily[];
  /** Why an eval, or a whole file of them, was passed over. */
  notes: string[];
}

/** Evals are read from the project, since a release often leaves them out. */
export async function readEvals(projectDir: string, skills: readonly Skill[]): Promise<Evals> {
  const families: EvalFamily[] = [];
  const notes: string[] = [];
  for (const folder of new Set([...skills.map((skill) => skill.folder), ''])) {
    const path = join(projectDir, folder, EVALS);
    if (skills.length === 0 || !existsSync(path)) continue;
    const source = slashedPath(projectDir, path);
    const { data, fault } = parseJsonFile(await readText(path, source));
    const skill =
      skills.find((each) => each.folder === folder) ??
      skills.find(({ name }) => name === (data['skill_name'] ?? (skills.length === 1 && name)));
    const evals: unknown[] = Array.isArray(data['evals']) ? data['evals'] : [];
    if (!skill || evals.length === 0) {
      const why = skill ? 'it has no list named `evals`' : 'its `skill_name` is no skill of the release';
      notes.push(`${source}${fault?.line ? `:${fault.line}` : ''} gave no cases: ${fault?.reason ?? why}.`);
      continue;
    }

    const wanted = familyName('evals', skill.name);
    const name = families.some((other) => other.name === wanted)
      ? `${wanted}-${families.length + 1}`
      : wanted;
    const cases: CaseSource[] = [];
    const inputs = new Map<string, Buffer>();
    for (const [index, item] of evals.entries()) {
      const entry = isObject(item) ? item : {};
      const id = idOf(entry, index, cases);
      const prompt = textOf(entry['prompt'])?.trim();
      const files = inputFiles(entry['files'], [join(projectDir, folder), dirname(path)]);
      if (!prompt || typeof files === 'string') {
        notes.push(
          `${id} of ${source} was left out: ${typeof files === 'string' ? files : 'it has no prompt'}.`,
        );
        continue;
      }
      const fixture = files.size > 0 ? `fixtures/${name}/${id}` : undefined;
      for (const [file, bytes] of files) inputs.set(`${fixture}/${file}`, bytes);
      const unnamed = [...files.keys()].filter((file) => !prompt.includes(file));
      cases.push({
        id,
        kind: 'positive',
        prompt: unnamed.length > 0 ? `${prompt}\n\nInput files: ${unnamed.join(', ')}` : prompt,
        fixture,
        timeout: '10m',
        expect: { skill: { used: skill.name } },
        manual: questionsOf(entry),
        untested: 'Requests in other words.',
      });
    }
    const text = caseFileText([`From ${source}.`, ...ADVICE], [...cases, otherWorkCase(skill)]);
    if (cases.length > 0) families.push({ name, source, text, inputs });
  }
  return { families, notes };
}

function idOf({ id }: Record<string, unknown>, index: number, earlier: readonly CaseSource[]): string {
  const written = typeof id === 'string' || typeof id === 'number' ? String(id).slice(0, 100) : '';
  let own = familyName('eval', /\w/.test(written) ? written : String(index + 1));
  while (earlier.some((other) => other.id === own)) own += `-${index + 1}`;
  return own;
}

/** The files by their paths in the workspace, or why they cannot be had. A path starts from one of `folders`. */
function inputFiles(written: unknown, folders: readonly [string, string]): Map<string, Buffer> | string {
  const files = new Map<string, Buffer>();
  let bytes = 0;
  for (const name of [written ?? []].flat()) {
    if (typeof name !== 'string') return 'its `files` are not paths';
    const folder = folders.find((each) => existsSync(resolve(each, name))) ?? folders[0];
    const path = resolve(folder, name);
    const isOwn =
      existsSync(path) && isWithin(folder, path) && isWithin(realpathSync(folders[0]), realpathSync(path));
    if (!isOwn || !statSync(path).isFile()) return `${name} is no file in the skill's folder`;
    bytes += statSync(path).size + name.length;
    if (bytes > LIMITS.fixtureBytes) return `its files are larger than ${formatLimit(LIMITS.fixtureBytes)}`;
    files.set(slashedPath(folder, path), readFileSync(path));
  }
  return files;
}

function questionsOf({
  expected_output,
  expectations,
  assertions,
}: Record<string, unknown>): string[] | undefined {
  const questions = [expected_output, expectations, assertions]
    .flat()
    .map((each) => (isObject(each) ? (textOf(each['text']) ?? JSON.stringify(each)) : textOf(each))?.trim())
    .flatMap((statement) => (statement ? `Does this hold? ${statement}` : []));
  return questions.length > 0 ? questions : undefined;
}
