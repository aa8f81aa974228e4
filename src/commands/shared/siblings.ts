// What is installed beside a package: its `with`, and the members of its workspace that it depends on.
import { ProofError } from '../../core/errors.js';
import type { Finding } from '../../core/generated/types.js';
import { releaseLabel, type Subject } from '../../core/subject.js';
import type { Member } from '../../core/workspace.js';
import { readManifest } from '../../ecosystems/npm/read/manifest.js';
import { accepts, installedWith, siblingsOf } from '../../ecosystems/npm/read/member-graph.js';
import { memberAt } from '../../ecosystems/npm/read/workspace.js';
import type { Project } from '../../ecosystems/project.js';
import { loadMember, type SubjectOptions } from './load-subject.js';
import { chooseFromRegistry, isLocal, lastChoice, type SiblingOptions } from './published-siblings.js';
import * as warnings from './sibling-warnings.js';

/** Packs the siblings that a member's folder depends on, since its own build may need theirs. */
export async function buildSiblings(project: Project, options: SubjectOptions): Promise<void> {
  const own = project.workspace?.members.find(({ dir }) => dir === project.dir);
  for (const member of own ? siblingsOf(own.manifest, membersOf(project)) : [])
    await loadMember(project, member, options);
}

/** `listed` are the subjects of `with`. The subject comes back with its `fromRegistry`, and with warnings about siblings. */
export async function chooseCompanions(
  project: Project,
  subject: Subject,
  listed: Subject[],
  options: SiblingOptions,
): Promise<{ subject: Subject; companions: Subject[] }> {
  const members = membersOf(project);
  const own = members.find(({ name, dir }) => name === subject.release.name && dir === project.dir);
  if (!subject.isNpmPackage || !isLocal(subject) || !(own || listed.some(isLocal)))
    return { subject, companions: listed };

  const isRun = options.scripts;
  const recorded = isRun ? undefined : await lastChoice(project, subject, options);
  // A run that recorded no choice had no workspace around it, and took every sibling from the registry.
  const needed = own && (!recorded || recorded.fromRegistry) ? neededBy([subject, ...listed], members) : [];
  const siblings: Subject[] = [];
  try {
    for (const member of needed.filter((each) => !recorded?.fromRegistry?.includes(releaseLabel(each))))
      siblings.push(await loadMember(project, member, options));
  } catch (error) {
    // One archive can still be proved on a machine where its workspace is not installed.
    const isLoneArchive = !subject.projectDir && !project.batch && !recorded;
    if (!isLoneArchive || !(error instanceof ProofError) || options.signal?.aborted) throw error;
    return { subject: withWarnings(subject, [warnings.siblingsUnpacked(error.message)]), companions: listed };
  }

  const candidates = [...siblings, ...listed];
  const { fromRegistry = [], notes } = isRun
    ? await chooseFromRegistry(project, subject, candidates, options)
    : { ...recorded, notes: [] };
  return {
    subject: withWarnings({ ...subject, fromRegistry }, [
      ...(own ? unusable(own, subject, members) : []),
      ...notes,
    ]),
    companions: candidates.filter(
      (each) => !isLocal(each) || !fromRegistry.includes(releaseLabel(each.release)),
    ),
  };
}

function withWarnings(subject: Subject, more: readonly Finding[]): Subject {
  return { ...subject, warnings: [...subject.warnings, ...more] };
}

function neededBy(packages: readonly Subject[], members: readonly Member[]): Member[] {
  const needed = packages.flatMap((each) => siblingsOf(readManifest(each) ?? {}, members));
  return [...new Set(needed)].filter(({ name }) => !packages.some(({ release }) => release.name === name));
}

/** The members that a package means to depend on, and that its users will not get. */
function unusable(own: Member, packed: Subject, members: readonly Member[]): Finding[] {
  const written = installedWith(own.manifest);
  return [...installedWith(readManifest(packed) ?? {})].flatMap(([name, range]) => {
    const namesakes = members.filter((each) => each.manifest['name'] === name);
    const member = namesakes.find(({ isPublic }) => isPublic) ?? namesakes[0];
    if (!member) return [];
    if (accepts(range, member.version)) return member.isPublic ? [] : warnings.siblingPrivate(name);
    return written.get(name)?.startsWith('workspace:')
      ? warnings.siblingOutOfRange(name, range, member.version)
      : [];
  });
}

/** A member may also depend on the package at the root. */
function membersOf({ workspace }: Project): Member[] {
  return workspace ? [memberAt(workspace.root), ...workspace.members] : [];
}
