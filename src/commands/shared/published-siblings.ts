// Which siblings users get from the registry, in another form than the one here. A run asks the registry; the gate
// reads in the ledger what the run was told.
import type { Finding } from '../../core/generated/types.js';
import type { AssessOptions } from '../../core/options.js';
import { inParallel } from '../../core/parallel.js';
import { releaseLabel, type Subject } from '../../core/subject.js';
import { realVersion } from '../../ecosystems/compare/versions.js';
import { readManifest } from '../../ecosystems/npm/read/manifest.js';
import { installedWith } from '../../ecosystems/npm/read/member-graph.js';
import { type Publication, publicationOf } from '../../ecosystems/npm/read/publication.js';
import type { Project } from '../../ecosystems/project.js';
import { ECOSYSTEMS } from '../../ecosystems/table.js';
import { hasLedger } from '../../ledger/layout.js';
import { readLedger } from '../../ledger/read.js';
import { predicateOf } from '../../ledger/records/known-types.js';
import { trustFor } from './ledger-access.js';
import type { SubjectOptions } from './load-subject.js';
import * as warnings from './sibling-warnings.js';

export type SiblingOptions = SubjectOptions & Pick<AssessOptions, 'trust' | 'advisory'>;

/** How many packages the registry is asked about at once. */
const LOOK_UPS = 4;

/** `fromRegistry` has those, as NAME@VERSION, that are published with other content while the subject is a new version. */
export async function chooseFromRegistry(
  project: Project,
  subject: Subject,
  candidates: readonly Subject[],
  options: SiblingOptions,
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
export async function lastChoice(
  project: Project,
  { release }: Subject,
  options: SiblingOptions,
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

export function isLocal({ release: { source } }: Subject): boolean {
  return source === 'folder' || source === 'archive';
}
