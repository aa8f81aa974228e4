import { ProofError } from '../../core/errors.js';
import { isObject } from '../../core/json.js';
import { releaseLabel, type Subject } from '../../core/subject.js';
import { readManifest } from '../npm/read/manifest.js';
import { differences } from '../npm/read/publication.js';
import { type History, historyOf, type HistoryOptions } from './history.js';
import { isPrerelease, realVersion, releasesBelow } from './versions.js';

/** The release to compare with and, if the version was bumped, the subject's own; or why there is none. */
export type Found = { subject: Subject; bumpedTo?: string } | { reason: string };

/** How many listed versions are tried, when the highest cannot be had. */
const MOST_TRIES = 3;
/** The fields by which two packages of one name are seen to be one project. One in common is enough. */
const SIGNS_OF_A_PROJECT = ['repository', 'author', 'description', 'homepage', 'bugs'];

/** What `previous: auto` means. Only an abort rejects. */
export async function findPrevious(subject: Subject, options: HistoryOptions): Promise<Found> {
  if (subject.isNpmPackage && readManifest(subject)?.private === true)
    return { reason: 'the package is private, so no registry has an earlier version' };
  try {
    const history = await historyOf(subject, options);
    const found = await pickFrom(history, subject);
    if (found === undefined) return { reason: `there is no earlier version ${history.place}` };
    if (history.own !== undefined || isSameProject(found.subject, subject)) return found;
    const label = releaseLabel(found.subject.release);
    return {
      reason: `${label} ${history.place} seems to be another project. If it is not, name it with --previous`,
    };
  } catch (error) {
    options.signal?.throwIfAborted();
    if (!(error instanceof ProofError)) throw error;
    return { reason: error.message.replace(/:?\n[^]*/, '') };
  }
}

async function pickFrom(
  history: History,
  subject: Subject,
): Promise<Extract<Found, { subject: Subject }> | undefined> {
  const stated = realVersion(subject.release.version);
  let own = stated ?? history.own;
  // Users already have this version. Unless these are its very bytes, they are its successor, not yet numbered.
  const taken = own ?? releasesBelow(history.versions)[0];
  if (
    taken !== undefined &&
    taken !== history.own &&
    history.versions.includes(taken) &&
    !isPrerelease(taken)
  ) {
    const released = await history.fetch(taken);
    if (released && differences(released, subject).length === 0) own = taken;
    else if (released) return { subject: released };
  }
  for (const version of releasesBelow(history.versions, own).slice(0, MOST_TRIES)) {
    const lower = await history.fetch(version);
    if (lower) return { subject: lower, bumpedTo: own };
  }
  return undefined;
}

/** A name may be taken by a stranger, and an archive may be run in the checkout of something else. */
function isSameProject(previous: Subject, current: Subject): boolean {
  if (!current.isNpmPackage)
    return current.projectDir !== undefined || previous.release.name === current.release.name;
  const [before = {}, after = {}] = [readManifest(previous), readManifest(current)];
  const nameOrUrl = (field: unknown): unknown => (isObject(field) ? (field.name ?? field.url) : field);
  if (!before.repository && !before.author) return true;
  return SIGNS_OF_A_PROJECT.some(
    (field) => before[field] && nameOrUrl(before[field]) === nameOrUrl(after[field]),
  );
}
