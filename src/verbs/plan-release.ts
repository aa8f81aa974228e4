import { loadCases } from '../config/cases.js';
import type { Project } from '../config/project.js';
import type { Policy } from '../core/generated/types.js';
import type { Subject } from '../core/subject.js';
import { type PlannedWork, planWork, policyOf } from '../layers/work.js';
import { checkCompanions } from '../subject/companions.js';
import { loadCompanions, loadProjectSubject, type SubjectOptions } from './load-subject.js';

/** What says which release is meant, and what is claimed of it. */
export interface ReleaseOptions {
  /** A folder (the default is `.`), a .tgz, `npm:NAME@VERSION` or `git+URL#REF`. */
  subject?: string;
  /** `NAME` or `NAME@VERSION`, in place of the config's hosts. */
  host?: readonly string[];
  /** Subjects to install beside it, in place of the config's. */
  with?: readonly string[];
  config?: string;
  ledger?: string;
  cwd?: string;
  signal?: AbortSignal;
}

export interface PlannedRelease extends PlannedWork {
  project: Project;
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
  // Siblings first, since the subject's build may need theirs.
  const companions = await loadCompanions(project, {
    ...loading,
    with: options.with,
    signal: options.signal,
  });
  const subject = await loadProjectSubject(project, cases, {
    ...loading,
    subject: options.subject,
    signal: options.signal,
  });
  checkCompanions(subject, companions);
  const planned = planWork({ subject, companions, config, families: cases.families, hosts: options.host });
  return { ...planned, project, subject, companions, policy: policyOf(config) };
}
