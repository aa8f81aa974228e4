import { ECOSYSTEMS } from '../../ecosystems/table.js';
import { loadCases, type ProjectCases } from '../../plan/config/cases.js';
import { ownFilesOf } from '../../plan/config/own-files.js';
import { locateProject, type Project } from '../../ecosystems/project.js';
import type { Subject } from '../../core/subject.js';
import { type LoadOptions, loadSubject } from '../../subject/load.js';

export type SubjectOptions = Pick<LoadOptions, 'scratch' | 'scripts' | 'signal'>;

/** Loads a command's SUBJECT as its project says. */
export function loadProjectSubject(
  project: Project,
  cases: ProjectCases,
  { subject = '.', ...options }: SubjectOptions & { subject?: string },
): Promise<Subject> {
  const ownFiles = ownFilesOf(project, cases);
  return loadSubject(subject, {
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
    companions.push(await loadOtherSubject(spec, cwd, { ...options, toInstall: true }));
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

export function packOf({ config: { pack }, configDir }: Project): LoadOptions['pack'] {
  return typeof pack === 'object' ? { ...pack, from: configDir } : pack;
}
