import { join } from 'node:path';
import type { Subject } from '../../core/subject.js';
import type { LedgerFinding } from '../../ledger/entry.js';
import { recordedBuilds } from '../../ledger/records/builds.js';
import { describeChanges, fileListOf } from '../../ledger/records/file-list.js';
import { leaveOut } from '../../subject/own-files.js';
import { changedSources } from '../../subject/sources.js';
import { treeId } from '../../subject/tree-id.js';
import { describeRelease, type SoundExport } from './check.js';
import { NAMES } from './layout.js';

/** The release that the auditor means. */
export interface Held {
  subject: Subject;
  shownAs: string;
  /** Whether it came from the registry. */
  isPublished: boolean;
}

export interface Comparison {
  mismatch?: LedgerFinding;
  /** What the auditor's copy has besides, as proofledger's own files. A folder ends in a slash. */
  notCompared: string[];
}

/** Compares it with what was proved. The statement's `left_out` files are skipped, unless it came from the registry. */
export async function compareHeld(dir: string, sound: SoundExport, held: Held): Promise<Comparison> {
  const { subject: proved, basis } = sound;
  const { subject, shownAs, isPublished } = held;
  const { kept, leftOut } = leaveOut([...subject.files.keys()], isPublished ? [] : basis.left_out);
  const compared = new Set(kept);
  const files = new Map([...subject.files].filter(([path]) => compared.has(path)));
  const digest = treeId(files);
  const notCompared = [...new Set([...subject.leftOut, ...leftOut])].sort();
  if (digest === proved.release.digest)
    return { mismatch: await otherSources(dir, sound, held), notCompared };

  const changes = describeChanges(fileListOf(proved.files), fileListOf(files));
  const message = `${shownAs} is ${describeRelease({ ...subject.release, digest })}, and what was proved is ${describeRelease(proved.release)}: ${changes}`;
  const next = subject.projectDir
    ? 'A checkout is packed without its build. If it needs one, compare the published archive.'
    : 'This export says nothing about those bytes.';
  return { mismatch: { code: 'subject-mismatch', message, next }, notCompared };
}

/** A folder is packed without its build, so an old build in it can match although its sources have moved on. */
async function otherSources(
  dir: string,
  { records }: SoundExport,
  { subject, shownAs }: Held,
): Promise<LedgerFinding | undefined> {
  const { sources, files, release } = subject;
  // An unpacked archive still names its build script, and has no sources of its own.
  const isUnpacked =
    release.commit === null &&
    [...(sources?.files ?? [])].every(([path, { id }]) => files.get(path)?.id === id);
  if (!sources || isUnpacked) return undefined;
  const builds = await recordedBuilds(join(dir, NAMES.ledger), release.digest, records);
  const changes = builds.flatMap((build) => (build.sources ? changedSources(build.sources, sources) : []));
  if (changes.length === 0 || changes.includes('')) return undefined;
  return {
    code: 'subject-mismatch',
    message: `${shownAs} holds the build that was proved, and its sources have changed since: ${changes[0]}`,
    next: 'Check out the commit that the export names, or compare the published archive.',
  };
}
