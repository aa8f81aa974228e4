// The files that `init` writes, each with the line by which an editor finds its schema.
import { existsSync } from 'node:fs';
import { cp, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Project } from '../../ecosystems/project.js';
import { errnoOf } from '../../core/errors.js';
import { foldersInCheckout, shownPath, slashedPath, STATE_FOLDER } from '../../core/folders.js';
import { createStateFolder } from '../../plan/config/state-folder.js';
import { PRODUCT_ROOT } from '../../core/product.js';
import type { InitFile } from '../../publish/answers/init.js';
import { promptCasesText, PROMPTS_FILE } from './skill.js';
import { caseFileText } from './starter.js';
import type { Survey } from './survey.js';

export interface Draft {
  path: string;
  schema: 'config' | 'cases';
  about: string;
  text: string;
}

export function caseDrafts({ families, skill, evals }: Survey, folder: string): Draft[] {
  const draft = (name: string, about: string, text: string): Draft => ({
    path: join(folder, name),
    schema: 'cases',
    about,
    text,
  });
  return [
    ...families
      .filter(({ pair }) => pair.length > 0)
      .map(({ name, about, advice, pair }) =>
        draft(`${name}.yaml`, `a pair that passes, for ${about}`, caseFileText(advice, pair)),
      ),
    ...evals.families.map(({ name, source, text }) =>
      draft(`${name}.yaml`, `prompt cases, from ${source}`, text),
    ),
    ...(skill && evals.families.length === 0
      ? [draft(PROMPTS_FILE, 'prompt cases, for when you have a model', promptCasesText(skill))]
      : []),
  ];
}

export async function writeDrafts(project: Project, drafts: readonly Draft[]): Promise<InitFile[]> {
  const schemas = await schemasFor(project.workspace?.root ?? project.dir);
  const files: InitFile[] = [];
  for (const { path, schema, about, text } of drafts) {
    const written = await writeNew(path, schemaLine(schemas, schema, path) + text);
    files.push({
      path: shownPath(project.cwd, path),
      status: written ? 'written' : 'kept',
      ...(written && { about }),
    });
  }
  return files;
}

/** Resolves to false when the name is taken, even by a link to nothing. */
export async function writeNew(path: string, content: string | Buffer): Promise<boolean> {
  await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(path, content, { flag: 'wx' });
    return true;
  } catch (error) {
    if (errnoOf(error) === 'EEXIST') return false;
    throw error;
  }
}

/**
 * A folder with our schemas that a committed file can name: that of the project's own install, else a copy that
 * git and npm do not see. An absolute path would publish the user's folders, and an address needs a network.
 */
async function schemasFor(projectDir: string): Promise<string> {
  const installed = foldersInCheckout(projectDir)
    .map((folder) => join(folder, 'node_modules/proofledger/schemas'))
    .find((schemas) => existsSync(schemas));
  if (installed) return installed;
  const copy = join(projectDir, STATE_FOLDER, 'schemas');
  await createStateFolder(dirname(copy));
  await cp(join(PRODUCT_ROOT, 'schemas'), copy, { recursive: true });
  return copy;
}

/** The comment by which editors check and complete the YAML file at `path`. */
function schemaLine(schemas: string, name: 'config' | 'cases', path: string): string {
  return `# yaml-language-server: $schema=${slashedPath(dirname(path), schemas)}/${name}.schema.json\n`;
}
