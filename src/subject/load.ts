import { mkdir, mkdtemp, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Packaging } from '../core/ecosystem.js';
import { ProofError, undefinedIfAbsent } from '../core/errors.js';
import type { Subject } from '../core/subject.js';
import { fetchFromGit } from './fetch-git.js';
import { gitState } from './git.js';
import { openArchive } from './open-archive.js';
import { casesFolderOf, leaveOut, separateOwnFiles } from './own-files.js';
import { type FolderOptions, openCopy, packFolder } from './pack-folder.js';
import { scanSources } from './sources.js';
import { type GitSpec, parseSpec, type RegistrySpec, SUBJECT_FORMS } from './spec.js';

export interface LoadOptions extends Omit<FolderOptions, 'work'> {
  /** What a path is relative to, and whose .npmrc counts. */
  cwd: string;
  /** The subject's files are put below this folder, which the caller removes. */
  scratch: string;
}

type Context = LoadOptions & FolderOptions;

/** Packs or fetches a subject, and unpacks it. */
export async function loadSubject(text: string, options: LoadOptions): Promise<Subject> {
  const spec = parseSpec(text, options.cwd);
  await mkdir(options.scratch, { recursive: true });
  const context = { ...options, work: await mkdtemp(join(options.scratch, 'subject-')) };
  if (spec.kind === 'registry') return fromRegistry(spec, context);
  if (spec.kind === 'git') return fromGit(spec, context);

  const stats = await stat(spec.path).catch(undefinedIfAbsent);
  if (stats?.isDirectory()) return fromFolder(await realpath(spec.path), context);
  if (stats?.isFile()) return openCopy(spec.path, text, context);
  const next = /^(@[\w.-]+\/)?[\w.-]+@/.test(text)
    ? `For the registry's release, write npm:${text}.`
    : SUBJECT_FORMS;
  throw new ProofError('subject-not-found', `there is no folder or archive ${text}`, next);
}

async function fromFolder(dir: string, context: Context): Promise<Subject> {
  const subject = await packFolder(dir, context);
  // An edit to one of proofledger's own files changes nothing, unless that file ships.
  const matters = (changed: string[]): string[] => [
    ...separateOwnFiles(dir, changed, [...context.ownFiles, ...subject.leftOut]).kept,
    ...changed.filter((path) => subject.files.has(path)),
  ];
  const { tags, ignored, ...state } = await gitState(dir, matters, context.signal);
  const isBuilt = subject.isBuilt === true && !context.isFetched;
  const sources = isBuilt ? await scanSources(dir, context) : undefined;
  const shipsIgnored = leaveOut([...subject.files.keys()], ignored).leftOut.length > 0;
  const release = { ...subject.release, ...state, source: 'folder' };
  return { ...subject, release, projectDir: dir, tags, isBuilt, sources, shipsIgnored };
}

async function fromRegistry(spec: RegistrySpec, context: Context): Promise<Subject> {
  const { ecosystems, work, signal } = context;
  const packaging = ecosystems.find(({ name }) => name === 'npm')?.packaging as Packaging;
  const { archive, version, isPublic } = await packaging.fetch(spec, context);
  const exact = `npm:${spec.name}@${version}`;
  const subject = await openArchive({ path: archive, shownAs: exact, signal }, work, ecosystems);
  const named = subject.release.version === null ? { name: spec.name, version } : {};
  const release = { ...subject.release, ...named, source: isPublic ? exact : 'registry' };
  return { ...subject, release, isNpmPackage: true };
}

/** A fetched repository is a stranger's code, so nothing of it runs: neither a script nor a pack command. */
async function fromGit(spec: GitSpec, context: Context): Promise<Subject> {
  const { dir, isPublic } = await fetchFromGit(spec, context);
  const subject = await fromFolder(dir, {
    ...context,
    ownFiles: [...context.ownFiles, ...(await casesFolderOf(dir))],
    scripts: false,
    isFetched: true,
    pack: typeof context.pack === 'object' ? undefined : context.pack,
  });
  const source = isPublic ? `git+${spec.url}#${spec.ref}` : 'git';
  return { ...subject, release: { ...subject.release, source } };
}
