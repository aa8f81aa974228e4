import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { InitAnswer } from '../publish/answers/init.js';
import { loadCases } from '../plan/config/cases.js';
import { locateProject, type Project } from '../ecosystems/project.js';
import { ProofError } from '../core/errors.js';
import { CASES_FOLDER, CONFIG_NAMES } from '../core/folders.js';
import type { PlaceOptions, SignOptions } from '../core/options.js';
import type { RunEvent } from '../core/run-events.js';
import { withScratch } from '../core/scratch.js';
import { loadSigner } from '../ledger/signing/signer.js';
import { casesFolderOf } from '../subject/own-files.js';
import { initAgents } from '../goals/commands/init-agents.js';
import { layerOf } from '../plan/behavior.js';
import { configText } from './init/config-text.js';
import { caseDrafts, type Draft, writeDrafts, writeNew } from './init/drafts.js';
import { notesOn } from './init/notes.js';
import { survey } from './init/survey.js';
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

async function casesFolderFor({ dir, configFile, inheritsConfig }: Project): Promise<string> {
  const path = join(dir, CASES_FOLDER);
  if ((configFile && !inheritsConfig) || !existsSync(path)) return CASES_FOLDER;
  const isOurs =
    statSync(path).isDirectory() && (readdirSync(path).length === 0 || (await casesFolderOf(dir)).length > 0);
  return isOurs ? CASES_FOLDER : OTHER_CASES_FOLDER;
}
