import { setTimeout as sleep } from 'node:timers/promises';
import { HarnessError, ProofError } from '../../core/errors.js';
import type { ReadBack } from '../../core/generated/types.js';
import { withScratch } from '../../core/scratch.js';
import { downloadAfresh } from '../../ecosystems/npm/publish/download.js';
import type { Outgoing } from '../../ecosystems/npm/publish/upload.js';
import { ECOSYSTEMS } from '../../ecosystems/table.js';
import { describeChanges, fileListOf } from '../../ledger/records/file-list.js';
import { openArchive } from '../../subject/open-archive.js';

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 10_000;

/** Asks the registry once for this version, and compares what it serves with the proved content. */
export function readBack(outgoing: Outgoing): Promise<ReadBack> {
  const { signal } = outgoing;
  const seen = (what: Pick<ReadBack, 'outcome' | 'served' | 'detail'>): ReadBack => ({
    date: new Date().toISOString(),
    release_or_commit: outgoing.release,
    ...what,
  });
  return withScratch(async (scratch) => {
    const download = await downloadAfresh(outgoing, scratch);
    if (download === 'absent') return seen({ outcome: 'absent' });
    if (download === 'corrupt')
      return seen({ outcome: 'different', detail: 'npm refuses the archive, or its checksum' });
    const source = { path: download.archive, shownAs: "the registry's archive", signal };
    try {
      const { release, archiveSha256, files } = await openArchive(source, scratch, ECOSYSTEMS);
      const served = { digest: release.digest, sha256: archiveSha256 };
      if (release.digest === outgoing.release.digest) return seen({ outcome: 'same', served });
      const detail = describeChanges(fileListOf(outgoing.files), fileListOf(files));
      return seen({ outcome: 'different', served, detail });
    } catch (error) {
      signal?.throwIfAborted();
      // The proved archive could be read, so one that cannot is another.
      if (!(error instanceof ProofError) || error instanceof HarnessError) throw error;
      return seen({ outcome: 'different', detail: error.message });
    }
  });
}

/** A registry may take a while to show a new version, and may fail meanwhile. */
export async function awaitReadBack(outgoing: Outgoing, waitMs: number): Promise<ReadBack> {
  const deadline = Date.now() + waitMs;
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    const isLast = Date.now() >= deadline;
    try {
      const seen = await readBack(outgoing);
      if (seen.outcome !== 'absent' || isLast) return seen;
    } catch (error) {
      if (!(error instanceof HarnessError) || isLast) throw error;
    }
    const left = Math.max(0, deadline - Date.now());
    await sleep(Math.min(pause, left), undefined, { signal: outgoing.signal }).catch(() =>
      outgoing.signal?.throwIfAborted(),
    );
  }
}
