// What is installed beside a package: its `with`, and the members of its workspace that it depends on. The aim is
// what its users will get. A run asks the registry about that; the gate reads in the ledger what the run was told.
import { ProofError } from '../../core/errors.js';
import type { Finding } from '../../core/generated/types.js';
import type { AssessOptions } from '../../core/options.js';
import { inParallel } from '../../core/parallel.js';
import { releaseLabel, type Subject } from '../../core/subject.js';
import type { Member } from '../../core/workspace.js';
import { realVersion } from '../../ecosystems/compare/versions.js';
import { readManifest } from '../../ecosystems/npm/read/manifest.js';
import { accepts, installedWith, siblingsOf } from '../../ecosystems/npm/read/member-graph.js';
import { type Publication, publicationOf } from '../../ecosystems/npm/read/publication.js';
import { memberAt } from '../../ecosystems/npm/read/workspace.js';
import type { Project } from '../../ecosystems/project.js';
import { ECOSYSTEMS } from '../../ecosystems/table.js';
import { hasLedger } from '../../ledger/layout.js';
import { readLedger } from '../../ledger/read.js';
import { predicateOf } from '../../ledger/records/known-types.js';
import { trustFor } from './ledger-access.js';
import { loadMember, type SubjectOptions } from './load-subject.js';
import * as warnings from './sibling-warnings.js';

type Options = SubjectOptions & Pick<AssessOptions, 'trust' | 'advisory'>;

export interface Beside {
  /** With `fromRegistry`, and with warnings about its siblings. */
  subject: Subject;
  companions: Subject[];
}

/** How many packages the registry is asked about at once. */
const LOOK_UPS = 4;

/** Packs the siblings that a member's folder depends on, since its own build may need theirs. */
export async function buildSiblings(project: Project, options: Options): Promise<void> {
  const own = project.workspace?.members.find(({ dir }) => dir === project.dir);
  for (const member of own ? siblingsOf(own.manifest, membersOf(project)) : [])
    await loadMember(project, member, options);
}

/** `listed` are the subjects of `with`. */
export async function chooseCompanions(
  project: Project,
  subject: Subject,
  listed: readonly Subject[],
  options: Options,
): Promise<Beside> {
  const members = subject.isNpmPackage && isLocal(subject) ? membersOf(project) : [];
  const isMember = members.some(({ name, dir }) => name === subject.release.name && dir === project.dir);
  if (!subject.isNpmPackage || !isLocal(subject) || !(isMember || listed.some(isLocal)))
    return { subject, companions: [...listed] };

  const recorded = options.scripts ? undefined : await lastChoice(project, subject, options);
  const notes = isMember ? outOfRange(project, subject, members) : [];
  // A run that recorded no choice had no workspace around it, and took every sibling from the registry.
  const wantsSiblings = isMember && (recorded === undefined || recorded.fromRegistry !== undefined);
  let siblings: Subject[] | undefined = [];
  try {
    for (const member of wantsSiblings ? neededBy([subject, ...listed], members) : []) {
      if (!recorded?.fromRegistry?.includes(releaseLabel(member)))
        siblings.push(await loadMember(project, member, options));
    }
  } catch (error) {
    // An archive can be proved on a machine where its workspace is not installed.
    if (
      !(error instanceof ProofError) ||
      subject.projectDir ||
      project.batch ||
      recorded ||
      options.signal?.aborted
    )
      throw error;
    notes.push(warnings.siblingsUnpacked(error.message));
    siblings = undefined;
  }

  const candidates = [...(siblings ?? []), ...listed];
  const asked = options.scripts
    ? await askRegistry(project, subject, candidates, options)
    : { fromRegistry: recorded?.fromRegistry ?? [], notes: [] };
  const { fromRegistry } = asked;
  return {
    subject: {
      ...subject,
      fromRegistry: siblings && fromRegistry,
      warnings: [...subject.warnings, ...notes, ...asked.notes],
    },
    companions: candidates.filter(
      (each) => !isLocal(each) || !fromRegistry.includes(releaseLabel(each.release)),
    ),
  };
}

/** Finds the siblings that users will get from the registry, in another form than the one here. */
async function askRegistry(
  project: Project,
  subject: Subject,
  candidates: readonly Subject[],
  options: Options,
): Promise<{ fromRegistry: string[]; notes: Finding[] }> {
  const where = {
    projectDir: project.dir,
    scratch: options.scratch,
    signal: options.signal,
    ecosystems: ECOSYSTEMS,
  };
  const local = candidates.filter(isLocal);
  await inParallel(local, LOOK_UPS, (sibling) => publicationOf(sibling, where));
  const isNewVersion = async (): Promise<boolean> =>
    realVersion(subject.release.version) !== undefined &&
    ['unpublished', 'unknown'].includes((await publicationOf(subject, where)).state);
  const dependedOn = (sibling: Subject): boolean =>
    [subject, ...candidates].some((each) =>
      installedWith(readManifest(each) ?? {}).has(sibling.release.name),
    );

  const fromRegistry: string[] = [];
  const notes: Finding[] = [];
  for (const sibling of local) {
    const label = releaseLabel(sibling.release);
    let publication: Publication = await publicationOf(sibling, where);
    // What an earlier run learned still holds, so cutting the network does not turn its failure into a pass.
    if (
      publication.state === 'unknown' &&
      (await lastChoice(project, subject, options))?.fromRegistry?.includes(label)
    )
      publication = { state: 'other', changed: [] };
    if (publication.state === 'unknown')
      notes.push(warnings.siblingUnchecked(sibling.release, publication.why));
    if (publication.state !== 'other') continue;
    const isUsed = dependedOn(sibling) && (await isNewVersion());
    if (isUsed) fromRegistry.push(label);
    notes.push(
      (isUsed ? warnings.publishedSiblingUsed : warnings.localSiblingUsed)(
        sibling.release,
        publication.changed,
      ),
    );
  }
  return { fromRegistry, notes };
}

/** What the last trusted run on these bytes chose. Undefined if there was none. */
async function lastChoice(
  project: Project,
  { release }: Subject,
  options: Options,
): Promise<{ fromRegistry?: string[] } | undefined> {
  if (!hasLedger(project.ledger)) return undefined;
  let choice: { fromRegistry?: string[] } | undefined;
  await readLedger(project.ledger, {
    trust: options.advisory ? 'anyone' : await trustFor(project, options),
    keep: (type) => type === 'plan',
    visit(entry) {
      const plan = predicateOf(entry, 'plan');
      if (entry.trusted && plan?.subject.digest === release.digest)
        choice = { fromRegistry: plan.from_registry };
    },
  });
  return choice;
}

function neededBy(packages: readonly Subject[], members: readonly Member[]): Member[] {
  const needed = packages.flatMap((each) => siblingsOf(readManifest(each) ?? {}, members));
  return [...new Set(needed)].filter(({ name }) => !packages.some(({ release }) => release.name === name));
}

function outOfRange({ dir }: Project, subject: Subject, members: readonly Member[]): Finding[] {
  const written = installedWith(members.find((member) => member.dir === dir)?.manifest ?? {});
  return [...installedWith(readManifest(subject) ?? {})].flatMap(([name, range]) => {
    const member = members.find((each) => each.name === name && each.isPublic);
    const isStale = member && written.get(name)?.startsWith('workspace:') && !accepts(range, member.version);
    return isStale ? warnings.siblingOutOfRange(name, range, member.version) : [];
  });
}

/** A member may also depend on the package at the root. */
function membersOf({ workspace }: Project): Member[] {
  return workspace ? [memberAt(workspace.root), ...workspace.members] : [];
}

function isLocal({ release: { source } }: Subject): boolean {
  return source === 'folder' || source === 'archive';
}
