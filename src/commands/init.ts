import { existsSync, readdirSync, statSync } from 'node:fs';
import { cp, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { InitAnswer, InitFile } from '../publish/answers/init.js';
import { loadCases } from '../plan/config/cases.js';
import { locateProject, type Project } from '../ecosystems/project.js';
import { errnoOf, ProofError } from '../core/errors.js';
import { CASES_FOLDER, CONFIG_NAMES, shownPath, slashedPath, STATE_FOLDER } from '../core/folders.js';
import type { PlaceOptions, SignOptions } from '../core/options.js';
import type { RunEvent } from '../core/run-events.js';
import { withScratch } from '../core/scratch.js';
import { loadSigner } from '../ledger/signing/signer.js';
import { casesFolderOf } from '../subject/own-files.js';
import { initAgents } from '../goals/commands/init-agents.js';
import { createStateFolder } from '../plan/config/state-folder.js';
import { PRODUCT_ROOT } from '../core/product.js';
import { layerOf } from '../plan/behavior.js';
import { configText } from './init/config-text.js';
import { promptCasesText, PROMPTS_FILE } from './init/skill.js';
import { caseFileText } from './init/starter.js';
import { type Survey, survey } from './init/survey.js';
import { loadRelease } from './shared/plan-release.js';
import { withMembers } from './workspace/members.js';
import { workspaceAt } from '../ecosystems/npm/read/workspace.js';

export interface InitOptions extends PlaceOptions, SignOptions {
  /** Also make and admit the keys of a worker and a reviewer agent, for goals. */
  agents?: boolean;
  signal?: AbortSignal;
  /** Gets notes on slow steps, and warnings. */
  onEvent?: (event: RunEvent) => void;
}

interface Draft {
  path: string;
  schema: 'config' | 'cases';
  about: string;
  text: string;
}

/** For a project whose own cases/ is part of its release. */
const OTHER_CASES_FOLDER = `proof/${CASES_FOLDER}`;

/** Writes a config, and starter cases that were seen to pass. It overwrites nothing. */
export async function init(options: InitOptions = {}): Promise<InitAnswer> {
  const project = await locateProject(options);
  const { id: key } = (await loadSigner(options.as)).key;
  const isRoot = (await workspaceAt(project.dir))?.members.some(
    ({ isPublic, dir }) => isPublic && dir !== project.dir,
  );
  const written = await (isRoot ? initWorkspace(project, key, options) : initProject(project, key, options));
  const agents = options.agents ? await initAgents(options) : undefined;
  return { key, ...written, ...(agents && { agents }) };
}

type Written = Omit<InitAnswer, 'key' | 'agents'>;

/** One config at the root, which the members share, and starter cases in each member. */
async function initWorkspace(root: Project, key: string, options: InitOptions): Promise<Written> {
  const facts = { key, isShared: true, hasBehavior: false, hasHost: true, servers: {}, otherHosts: [] };
  const path = root.configFile ?? join(root.dir, CONFIG_NAMES[0]);
  const about = `for every member; trusts your key, ${key}`;
  const files = await writeDrafts(root, [{ path, schema: 'config', about, text: configText(facts) }]);
  const notes: string[] = [];
  return withMembers(options, { scripts: false }, async (members) => {
    for (const { name, options: own } of members) {
      options.onEvent?.({ type: 'note', message: `trying ${name}` });
      try {
        const written = await initProject(await locateProject(own), key, options);
        files.push(...written.files);
        notes.push(...written.notes.map((note) => `${name}: ${note}`));
      } catch (error) {
        if (!(error instanceof ProofError) || options.signal?.aborted) throw error;
        notes.push(`${name} could not be tried: ${error.message}\n${error.next}`);
      }
    }
    return { files, notes, packages: members.map(({ name }) => name) };
  });
}

async function initProject(project: Project, key: string, options: InitOptions): Promise<Written> {
  const folder = await casesFolderFor(project);
  const cases =
    folder === CASES_FOLDER ? await loadCases(project) : { families: [], paths: [], warnings: [] };
  const wantsCases = cases.families.length === 0 && project.config.cases === undefined;

  const found = await withScratch(async (scratch) => {
    const loading = { scratch, scripts: false, signal: options.signal, onEvent: options.onEvent };
    return survey(project, await loadRelease(project, cases, loading), { ...loading, wantsCases });
  });
  const starters = wantsCases ? caseDrafts(found, join(project.dir, folder)) : [];
  const sources = [
    ...found.families.flatMap(({ pair }) => pair),
    ...cases.families.flatMap((family) => family.cases.map(({ source }) => source)),
  ];
  const hasEvals = found.evals.families.length > 0;
  // To require the layer would close the gate until the evals have a model.
  const hasBehavior = !hasEvals && sources.some((source) => layerOf(source) === 'behavior' && !source.prompt);
  const globs = sources.length > 0 || hasEvals ? [`${folder}/**/*.yaml`] : [];
  const config: Draft = {
    path: (project.inheritsConfig ? undefined : project.configFile) ?? join(project.dir, CONFIG_NAMES[0]),
    schema: 'config',
    about: `trusts your key, ${key}`,
    text: configText({ ...found, key, hasBehavior, cases: folder === CASES_FOLDER ? undefined : globs }),
  };

  // A member needs a config of its own only to say where its cases are.
  const files = await writeDrafts(
    project,
    project.inheritsConfig && folder === CASES_FOLDER ? starters : [config, ...starters],
  );
  for (const [path, bytes] of found.evals.families.flatMap(({ inputs }) => [...inputs]))
    await writeNew(join(project.dir, folder, path), bytes);
  files.push(...cases.families.map(({ file }) => ({ path: file, status: 'kept' as const })));
  return { files, notes: notesOn(found, project, hasBehavior) };
}

async function writeDrafts(project: Project, drafts: readonly Draft[]): Promise<InitFile[]> {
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

async function casesFolderFor({ dir, configFile, inheritsConfig }: Project): Promise<string> {
  const path = join(dir, CASES_FOLDER);
  if ((configFile && !inheritsConfig) || !existsSync(path)) return CASES_FOLDER;
  const isOurs =
    statSync(path).isDirectory() && (readdirSync(path).length === 0 || (await casesFolderOf(dir)).length > 0);
  return isOurs ? CASES_FOLDER : OTHER_CASES_FOLDER;
}

function caseDrafts({ families, skill, evals }: Survey, folder: string): Draft[] {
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

/** Resolves to false when the name is taken, even by a link to nothing. */
async function writeNew(path: string, content: string | Buffer): Promise<boolean> {
  await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(path, content, { flag: 'wx' });
    return true;
  } catch (error) {
    if (errnoOf(error) === 'EEXIST') return false;
    throw error;
  }
}

/** What is left for the user to do. */
function notesOn(found: Survey, project: Project, hasBehavior: boolean): string[] {
  const { families, silent, serverFault, hasHost } = found;
  return [
    ...families
      .filter(({ pair }) => pair.length === 0)
      .map(({ about, otherwise }) => `There is no starter pair for ${about}. ${otherwise}`),
    ...found.evals.notes,
    serverFault
      ? `\`proofledger run\` will fail on the host mcp. ${serverFault}`
      : silent &&
        `${silent.command} looks like an MCP server, and is not checked as one. ${silent.untested ?? ''}`,
    !hasHost &&
      project.config.hosts === undefined &&
      'No built-in host fits this project. The gate stays closed until the config defines one under `hosts`.',
    ...(project.configFile === undefined
      ? []
      : lacksOfKeptConfig(found, project, hasBehavior && !project.inheritsConfig)),
  ].filter((note) => typeof note === 'string');
}

function lacksOfKeptConfig({ servers }: Survey, { config }: Project, hasBehavior: boolean): string[] {
  const hostNames = config.hosts?.map((host) => (typeof host === 'string' ? host : host.name));
  return [
    ...(Object.keys(servers).length > 0 && hostNames?.includes('mcp') === false
      ? ['Add mcp to `hosts` in the config, so that the server is checked.']
      : []),
    ...(hasBehavior && !config.require?.layers?.includes('behavior')
      ? ['Add behavior to `require.layers` in the config, so that the gate notices if the cases go missing.']
      : []),
  ];
}

/**
 * A folder with our schemas that a committed file can name: that of the project's own install, else a copy that
 * git and npm do not see. An absolute path would publish the user's folders, and an address needs a network.
 */
async function schemasFor(projectDir: string): Promise<string> {
  const installed = installedAbove(projectDir);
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

function installedAbove(dir: string): string | undefined {
  const schemas = join(dir, 'node_modules/proofledger/schemas');
  if (existsSync(schemas)) return schemas;
  return dirname(dir) === dir || existsSync(join(dir, '.git')) ? undefined : installedAbove(dirname(dir));
}
