// Which release the subject is compared with. A run finds it; the gate reads in the ledger what the runs found.
import { pathMatcher } from '../../checks/path-matcher.js';
import type { Attested } from '../../core/assessment.js';
import { sha256 } from '../../core/digest.js';
import { HarnessError, ProofError } from '../../core/errors.js';
import type { Plan, PreviousChoice, Release } from '../../core/generated/types.js';
import { listOf } from '../../core/option-checks.js';
import type { ReleaseOptions, Selection } from '../../core/options.js';
import { releaseLabel, type Subject } from '../../core/subject.js';
import { keepArchive } from '../../ecosystems/compare/archives.js';
import { findPrevious } from '../../ecosystems/compare/find-previous.js';
import type { HistoryOptions } from '../../ecosystems/compare/history.js';
import type { Previous } from '../../ecosystems/compare/host.js';
import { bumpedTo, versionOf } from '../../ecosystems/compare/versions.js';
import { ECOSYSTEMS } from '../../ecosystems/table.js';
import { COMPARISON_CASES } from '../../plan/comparison.js';
import { loadCases } from '../../plan/config/cases.js';
import { ownFilesOf } from '../../plan/config/own-files.js';
import { TOLD_NONE } from '../../publish/report/changes.js';
import { parseSpec, withoutCredentials } from '../../subject/spec.js';
import { loadOtherSubject, type SubjectOptions } from './load-subject.js';
import type { PlannedRelease } from './plan-release.js';

export type PreviousOptions = Pick<ReleaseOptions, 'previous' | 'subject'> & SubjectOptions;

/** `auto`, `none` or a SUBJECT, with the folder that a path is relative to. */
export function wantedBy(
  { project }: PlannedRelease,
  { previous }: PreviousOptions,
): { spec: string; cwd: string } {
  const { config, configDir, cwd } = project;
  if (previous === undefined && config.previous !== undefined)
    return { spec: config.previous, cwd: configDir };
  return { spec: previous ?? (process.env['PROOFLEDGER_PREVIOUS'] || 'auto'), cwd };
}

/** For a run. There is no choice at all when the run leaves out the cases that compare. */
export async function loadPrevious(
  planned: PlannedRelease,
  options: PreviousOptions & Selection,
): Promise<{ choice?: PreviousChoice; previous?: Previous }> {
  const { spec } = wantedBy(planned, options);
  if (!selectsComparison(options)) return {};
  if (spec === 'none') return { choice: { reason: TOLD_NONE } };
  const where = await historyOptions(planned, options);
  const isNamed = spec !== 'auto';
  const found = isNamed ? await loadNamed(planned, options) : await findUnnamed(planned, where);
  if ('reason' in found) return { choice: found };

  const { subject } = found;
  await keepArchive(subject);
  async function findEarlier(): Promise<Subject | undefined> {
    const before = await findPrevious(subject, where);
    if ('reason' in before || before.bumpedTo === undefined) return undefined;
    await keepArchive(before.subject);
    return before.subject;
  }
  let earlier: Promise<Subject | undefined> | undefined;
  return {
    choice: {
      release: subject.release,
      bumped_to: found.bumpedTo,
      named: isNamed ? sha256(spec) : undefined,
    },
    previous: { subject, isNamed, earlier: () => (earlier ??= findEarlier()) },
  };
}

/** For the gate, which asks no registry. A previous release that no run used gives claims with no evidence. */
export async function recordedPrevious(
  planned: PlannedRelease,
  plans: readonly Attested<Plan>[],
  options: PreviousOptions,
): Promise<PreviousChoice> {
  const { spec, cwd } = wantedBy(planned, options);
  if (spec === 'none') return { reason: TOLD_NONE };
  const { release: own } = planned.subject;
  const choices = plans.flatMap(({ trusted, predicate }) =>
    trusted && predicate.subject.digest === own.digest ? (predicate.previous ?? []) : [],
  );
  const found = choices.filter(({ release }) => release !== undefined);
  if (spec === 'auto') {
    const choice = found.findLast(({ named }) => named === undefined) ?? found.at(-1) ?? choices.at(-1);
    if (choice?.reason === TOLD_NONE) return { reason: 'the run was told to compare with none' };
    return choice
      ? withTaggedVersion(choice, planned.subject)
      : { reason: 'no run has looked for an earlier release' };
  }
  if (parseSpec(spec, cwd).kind === 'path') {
    const { subject, bumpedTo: bumped_to } = await loadNamed(planned, options);
    const { release } = subject;
    const choice = found.findLast((each) => each.release?.digest === release.digest);
    return withTaggedVersion(choice ?? { release, bumped_to }, planned.subject);
  }
  const named = sha256(spec);
  const isMeant = (each: PreviousChoice): boolean =>
    each.named === named || spec === `npm:${releaseLabel(each.release as Release)}`;
  const unknown = {
    name: own.name,
    version: null,
    commit: null,
    dirty: null,
    source: 'archive',
    digest: named,
  };
  return withTaggedVersion(found.findLast(isMeant) ?? { release: unknown, named }, planned.subject);
}

/** A tree that has its version from a tag may have been tagged since the run, which then does not count. */
function withTaggedVersion(choice: PreviousChoice, subject: Subject): PreviousChoice {
  const isTagged =
    choice.bumped_to === undefined && versionOf(subject) !== versionOf({ ...subject, tags: [] });
  return isTagged && choice.release
    ? { ...choice, bumped_to: bumpedTo(choice.release.version, versionOf(subject)) }
    : choice;
}

function findUnnamed(
  { subject, project }: PlannedRelease,
  where: HistoryOptions,
): ReturnType<typeof findPrevious> {
  if (subject.isNpmPackage || typeof project.config.pack !== 'object') return findPrevious(subject, where);
  return Promise.resolve({
    reason:
      'a git tag holds the sources, and this release is built from them. Name its last archive with --previous',
  });
}

export async function loadNamed(
  planned: PlannedRelease,
  options: PreviousOptions,
): Promise<{ subject: Subject; bumpedTo?: string }> {
  const { spec, cwd } = wantedBy(planned, options);
  const { scratch, scripts, signal } = options;
  const toInstall = planned.subject.isNpmPackage;
  try {
    const loaded = await loadOtherSubject(spec, cwd, {
      scratch,
      scripts,
      signal,
      toInstall,
      ...(!toInstall && { pack: 'tree' }),
    });
    const subject = { ...loaded, release: { ...loaded.release, version: versionOf(loaded) } };
    return { subject, bumpedTo: bumpedTo(subject.release.version, versionOf(planned.subject)) };
  } catch (error) {
    if (!(error instanceof ProofError) || error.code === 'subject-invalid' || signal?.aborted) throw error;
    const message = `the previous release ${withoutCredentials(spec)} cannot be had: ${error.message}`;
    throw new HarnessError(message, `${error.next} To compare with nothing, pass --previous none.`);
  }
}

export async function historyOptions(
  { project }: PlannedRelease,
  options: PreviousOptions,
): Promise<HistoryOptions> {
  const { scratch, signal, subject = '.' } = options;
  const spec = parseSpec(subject, project.cwd);
  return {
    ecosystems: ECOSYSTEMS,
    scratch,
    signal,
    projectDir: project.dir,
    ownFiles: ownFilesOf(project, await loadCases(project)),
    gitUrl: spec.kind === 'git' ? spec.url : undefined,
  };
}

function selectsComparison({ layer, only }: Selection): boolean {
  const globs = listOf(only)?.flatMap((glob) => [glob, `${glob}/**`]);
  return COMPARISON_CASES.some(
    (testCase) =>
      (listOf(layer)?.includes(testCase.layer) ?? true) && (!globs || pathMatcher(globs)(testCase.id)),
  );
}
