import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { ECOSYSTEMS } from '../../ecosystems/table.js';
import { loadCases, type ProjectCases } from '../../plan/config/cases.js';
import type { Project } from '../../plan/config/project.js';
import type { Policy } from '../../core/generated/types.js';
import { listOf } from '../../core/option-checks.js';
import type { ReleaseOptions } from '../../core/options.js';
import type { Subject } from '../../core/subject.js';
import { faultsOutside } from '../../ecosystems/files/inspect/outside.js';
import { type PlannedWork, planWork, policyOf } from '../../plan/work.js';
import { checkCompanions } from '../../ecosystems/npm/read/companions.js';
import { loadCompanions, loadProjectSubject, type SubjectOptions } from './load-subject.js';

export interface PlannedRelease extends PlannedWork {
  project: Project;
  cases: ProjectCases;
  subject: Subject;
  companions: Subject[];
  policy: Policy;
}

/** Loads a release and lists its claims. Its files last as long as the scratch folder. */
export async function planRelease(
  project: Project,
  options: ReleaseOptions,
  loading: Pick<SubjectOptions, 'scratch' | 'scripts'>,
): Promise<PlannedRelease> {
  const { config } = project;
  const cases = await loadCases(project);
  const { subject, companions } = await loadRelease(project, cases, { ...options, ...loading });
  const outside = await faultsOutside(subject, config.package);
  const { families } = cases;
  if (families.some((family) => family.cases.some(({ source }) => source.suite)))
    (await import('../../ecosystems/npm/read/suite.js')).readSuites(families, project, subject);
  const planned = await planWork({
    ecosystems: ECOSYSTEMS,
    subject,
    companions,
    config,
    families,
    hosts: listOf(options.host),
    outside,
  });
  const hostPaths = new Map(
    [...planned.hostPaths].map(([setup, path]) => [
      setup,
      resolve(project.configDir, path.replace(/^~(?=\/)/, homedir())),
    ]),
  );
  return { ...planned, hostPaths, project, cases, subject, companions, policy: policyOf(config) };
}

/** Loads the subject, and what is installed beside it. */
export async function loadRelease(
  project: Project,
  cases: ProjectCases,
  options: ReleaseOptions & SubjectOptions,
): Promise<Pick<PlannedRelease, 'subject' | 'companions'>> {
  const { scratch, scripts, signal, subject: spec = '.' } = options;
  const loading = { scratch, scripts, signal };
  const siblings =
    project.workspace || options.with || project.config.with ? await import('./siblings.js') : undefined;
  // The others first, since the subject's build may need theirs.
  const builds = (project.batch?.scripts ?? scripts) && resolve(project.cwd, spec) === project.dir;
  if (builds) await siblings?.buildSiblings(project, loading);
  const listed = await loadCompanions(project, {
    ...loading,
    with: typeof options.with === 'string' ? [options.with] : options.with,
  });
  const subject = await loadProjectSubject(project, cases, { ...loading, subject: spec });
  checkCompanions(subject, listed);
  return siblings?.chooseCompanions(project, subject, listed, options) ?? { subject, companions: listed };
}
