import { resolve } from 'node:path';
import { ECOSYSTEMS } from '../../ecosystems/table.js';
import { loadCases, type ProjectCases } from '../../plan/config/cases.js';
import { ownFilesOf } from '../../plan/config/own-files.js';
import { locateProject, type Project } from '../../ecosystems/project.js';
import type { Subject } from '../../core/subject.js';
import { rememberedByOwner } from '../../core/remember.js';
import { type LoadOptions, loadSubject } from '../../subject/load.js';

export type SubjectOptions = Pick<LoadOptions, 'scratch' | 'scripts' | 'signal'>;

/** The members that have been packed, by their folder and the scratch folder that holds them. */
const packed = rememberedByOwner<Promise<Subject>>();

/** Loads a command's SUBJECT as its project says. */
export async function loadProjectSubject(
  project: Project,
  cases: ProjectCases,
  { subject = '.', ...options }: SubjectOptions & { subject?: string },
): Promise<Subject> {
  if (!project.batch) return loadAs(project, cases, subject, options);
  // A run keeps all its files in its own scratch folder, whose path it takes out of the evidence.
  const shared = await loadMember(project, project, options);
  const { dir, archive } = await loadAs(project, cases, shared.archive, options);
  return { ...shared, dir, archive };
}

/** Packs a member of the project's workspace, unless this command has done so already. */
export function loadMember(
  project: Project,
  { dir }: { dir: string },
  options: SubjectOptions,
): Promise<Subject> {
  const { cwd, batch } = project;
  const { scratch, scripts } = batch ?? options;
  async function pack(): Promise<Subject> {
    const own = await locateProject({
      cwd,
      subject: dir,
      config: batch?.config,
      member: batch && { dir, batch },
    });
    return loadAs(own, await loadCases(own), batch?.archives.get(dir) ?? dir, {
      scratch,
      scripts,
      signal: options.signal,
    });
  }
  return packed(batch ?? project, dir + scratch, pack);
}

function loadAs(
  project: Project,
  cases: ProjectCases,
  spec: string,
  options: SubjectOptions,
): Promise<Subject> {
  const ownFiles = ownFilesOf(project, cases);
  return loadSubject(spec, {
    ...options,
    ecosystems: ECOSYSTEMS,
    cwd: project.cwd,
    pack: packOf(project),
    ownFiles,
  });
}

/** Loads what is installed beside the subject: the `--with` flags, or else the config's list. */
export async function loadCompanions(
  project: Project,
  { with: flagged, ...options }: SubjectOptions & { with?: readonly string[] },
): Promise<Subject[]> {
  const cwd = flagged ? project.cwd : project.configDir;
  const companions: Subject[] = [];
  // One at a time, since a sibling's build may need the one before it.
  for (const spec of flagged ?? project.config.with ?? []) {
    const member = project.workspace?.members.find(
      ({ dir, isPublic }) => isPublic && dir === resolve(cwd, spec),
    );
    if (member?.dir === project.dir && project.batch) continue;
    companions.push(
      await (member
        ? loadMember(project, member, options)
        : loadOtherSubject(spec, cwd, { ...options, toInstall: true })),
    );
  }
  return companions;
}

/** Loads a subject that is not the command's own. A folder is packed as its own config says. */
export async function loadOtherSubject(
  spec: string,
  cwd: string,
  options: SubjectOptions & Pick<LoadOptions, 'toInstall' | 'pack'>,
): Promise<Subject> {
  const own = await locateProject({ cwd, subject: spec });
  const asItSays =
    own.dir === cwd
      ? { ownFiles: [] }
      : { ownFiles: ownFilesOf(own, await loadCases(own)), pack: packOf(own) ?? options.pack };
  return loadSubject(spec, { ...options, ecosystems: ECOSYSTEMS, ...asItSays, cwd });
}

export function packOf({ config: { pack }, dir, configDir, inheritsConfig }: Project): LoadOptions['pack'] {
  return typeof pack === 'object' ? { ...pack, from: inheritsConfig ? dir : configDir } : pack;
}
