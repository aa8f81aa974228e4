// The order of a release: every gate, then every look at the registry, and only then the first upload.
import { formatDuration } from '../../core/duration.js';
import { explained, HarnessError, ProofError } from '../../core/errors.js';
import type { ReadBack } from '../../core/generated/types.js';
import type { SignOptions } from '../../core/options.js';
import type { RunEvent } from '../../core/run-events.js';
import { releaseLabel } from '../../core/subject.js';
import { checkUpload, sendArchive } from '../../ecosystems/npm/publish/upload.js';
import { statementSubject } from '../../ledger/records/statement.js';
import type { Writer } from '../../ledger/writer.js';
import type { PublishAnswer, PublishStatus } from '../../publish/answers/publish.js';
import { openExisting } from '../shared/ledger-access.js';
import type { Candidate } from './candidate.js';
import { awaitReadBack, readBack } from './read-back.js';

export interface ReleaseSettings extends SignOptions {
  /** In a workspace, a member whose version was not raised is passed over. */
  isWorkspace: boolean;
  dryRun: boolean;
  waitMs: number;
  onEvent?: (event: RunEvent) => void;
}

/** A package on its way. */
interface Progress extends Pick<PublishAnswer, 'status' | 'read_back' | 'warnings' | 'error'> {
  candidate: Candidate;
}

const FINE: readonly PublishStatus[] = ['published', 'already-published', 'unbumped', 'ready'];
const STATUS_BEFORE = { absent: 'ready', same: 'already-published', different: 'version-taken' } as const;
const STATUS_AFTER = { absent: 'unconfirmed', same: 'published', different: 'served-otherwise' } as const;

/** Publishes the candidates in the order given, and stops at the first that goes wrong. */
export async function release(
  candidates: readonly Candidate[],
  settings: ReleaseSettings,
): Promise<PublishAnswer[]> {
  const all = candidates.map((candidate): Progress => ({
    candidate,
    status: candidate.gate.ok ? 'ready' : 'gate-closed',
    read_back: null,
    warnings: [],
  }));
  const isGoing = (): boolean => all.every(({ status }) => FINE.includes(status));
  let { dryRun } = settings;
  if (isGoing()) {
    for (const { upload } of candidates) dryRun = (await checkUpload(upload)).isDryRun || dryRun;
    for (const each of all) await lookBefore(each, all, dryRun);
    if (settings.isWorkspace) passOverUnbumped(all);
  }
  if (isGoing() && !dryRun) {
    // Opened first, so that a key which may not sign stops the release before anything is sent.
    const writers = new Map<Progress, Writer>();
    for (const each of all) writers.set(each, await openExisting(each.candidate.project, settings));
    for (const [each, writer] of writers) if (isGoing()) await publishOne(each, writer, settings);
  }
  return all.map((each) => answerOf(each, isGoing()));
}

async function lookBefore(progress: Progress, all: readonly Progress[], dryRun: boolean): Promise<void> {
  try {
    progress.read_back = await readBack(progress.candidate.upload);
    progress.status = STATUS_BEFORE[progress.read_back.outcome];
    if (progress.status === 'ready') await lookForSiblings(progress, all);
  } catch (error) {
    if (!dryRun || !(error instanceof HarnessError)) throw error;
    progress.warnings.push(`whether this version is free is not known: ${error.message}`);
  }
}

/** A proof with a local sibling holds for users only if they can get that sibling. */
async function lookForSiblings(progress: Progress, all: readonly Progress[]): Promise<void> {
  for (const sibling of progress.candidate.siblings) {
    if (all.some(({ candidate }) => candidate.upload.release.digest === sibling.release.digest)) continue;
    const { outcome } = await readBack(sibling);
    if (outcome === 'same') continue;
    progress.status = 'sibling-unpublished';
    const there = outcome === 'absent' ? 'does not have it' : 'has other content under that version';
    progress.warnings.push(
      `it was proved with the local ${releaseLabel(sibling.release)}, and the registry ${there}`,
    );
  }
}

/**
 * A member whose version is taken by other content is passed over, unless a new version was proved with its changes.
 * If the ledger has a read-back of these bytes, they were sent before, and the registry serves something else.
 */
function passOverUnbumped(all: readonly Progress[]): void {
  const fresh = all.filter(({ status }) => status === 'ready');
  const needed = new Set(
    fresh.flatMap(({ candidate }) => candidate.siblings.map(({ release }) => release.digest)),
  );
  for (const each of all) {
    const { upload, readBacks } = each.candidate;
    if (each.status !== 'version-taken' || needed.has(upload.release.digest)) continue;
    each.status = readBacks.length > 0 ? 'served-otherwise' : 'unbumped';
  }
}

async function publishOne(progress: Progress, writer: Writer, settings: ReleaseSettings): Promise<void> {
  const { upload, readBacks } = progress.candidate;
  if (progress.status === 'unbumped') return;
  if (progress.status === 'ready') {
    try {
      progress.read_back = await sendAndReadBack(progress.candidate, settings);
      progress.status = STATUS_AFTER[progress.read_back.outcome];
      if (progress.status === 'unconfirmed') progress.error = notServed(progress.candidate, settings.waitMs);
    } catch (error) {
      upload.signal?.throwIfAborted();
      const { code, message, next } = explained(error);
      Object.assign(progress, { status: 'unconfirmed', error: { code, message, next } });
      return;
    }
  }
  const seen = progress.read_back;
  if (!seen || seen.outcome === readBacks.at(-1)?.outcome) return;
  const subject = statementSubject(upload.release, upload.archiveSha256);
  await writer.append([{ type: 'read-back', subject, predicate: seen }]);
}

async function sendAndReadBack(
  { upload }: Candidate,
  { waitMs, onEvent }: ReleaseSettings,
): Promise<ReadBack> {
  const label = releaseLabel(upload.release);
  if (await sendArchive(upload)) {
    onEvent?.({ type: 'note', message: `Reading ${label} back from the registry` });
    return awaitReadBack(upload, waitMs);
  }
  // The registry may have taken it all the same, now or from an attempt that was cut off.
  const seen = await readBack(upload);
  if (seen.outcome !== 'absent') return seen;
  throw new ProofError(
    'publish-failed',
    `npm did not publish ${label}`,
    'Mend what npm names, and publish again.',
  );
}

function notServed({ upload }: Candidate, waitMs: number): PublishAnswer['error'] {
  return {
    code: 'publish-not-served',
    message: `npm published ${releaseLabel(upload.release)}, and after ${formatDuration(waitMs)} the registry does not serve it`,
    next: 'Publish again later to read it back, or give --wait more seconds.',
  };
}

function answerOf({ candidate: { upload, gate }, ...progress }: Progress, isWhole: boolean): PublishAnswer {
  const status = progress.status === 'ready' && !isWhole ? 'not-sent' : progress.status;
  const isRepacked = status === 'published' && progress.read_back?.served?.sha256 !== upload.archiveSha256;
  const repacked = 'the registry serves the same files in another archive than the one that was sent';
  return {
    ok: FINE.includes(status),
    ...progress,
    status,
    subject: upload.release,
    sha256: upload.archiveSha256,
    gate,
    warnings: [...progress.warnings, ...(isRepacked ? [repacked] : [])],
  };
}
