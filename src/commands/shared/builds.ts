import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { homeFolder } from '../../core/folders.js';
import type { Digest, Release } from '../../core/generated/types.js';
import { parseJson } from '../../core/json.js';
import { releaseLabel, type Subject } from '../../core/subject.js';
import { type Build, recordedBuilds } from '../../ledger/records/builds.js';
import type { ReleaseRecords } from '../../ledger/records/read.js';
import { changedSources, storedSources } from '../../subject/sources.js';
import type { PlannedRelease } from './plan-release.js';

export interface CheckedBuilds {
  /** The subject's release, with the commit that was built, which need not be the one that is checked out. */
  release: Release;
  staleBuilds: Record<Digest, string>;
}

/** The gate runs no build, so it packs what the last one left. That is the release only while its sources are the same. */
export async function checkBuilds(
  { subject, companions, project }: PlannedRelease,
  records: ReleaseRecords,
): Promise<CheckedBuilds> {
  const checked: CheckedBuilds = { release: subject.release, staleBuilds: {} };
  for (const folder of [subject, ...companions].filter(({ sources }) => sources)) {
    const { digest } = folder.release;
    const builds = [
      ...(await recordedBuilds(project.ledger, digest, records)),
      ...(await packedBuild(digest)),
    ];
    const current = builds.find((build) => whatChanged(build, folder) === '');
    const [latest] = builds;
    if (folder === subject) {
      const { commit = null, dirty = null } = (current ?? latest)?.release ?? {};
      checked.release = { ...subject.release, commit, dirty };
    }
    if (current) continue;
    const label = releaseLabel(folder.release);
    checked.staleBuilds[digest] = latest
      ? `the sources of ${label} changed since it was built (${whatChanged(latest, folder)})`
      : `${label} passed as an archive, and nothing shows that the folder's sources still build it. Name that archive, or run on the folder`;
  }
  return checked;
}

function whatChanged({ release: built, sources }: Build, { release, sources: now }: Subject): string {
  if (sources && now) return changedSources(sources, now);
  const isSameCommit = built.commit === release.commit && built.dirty === false && release.dirty === false;
  return isSameCommit ? '' : 'or may have: that run kept no record of them';
}

/** `pack` writes no ledger, so this machine keeps a note of what it built. Without one, the gate only asks for a run. */
export async function notePackedBuild({ release, sources }: Subject): Promise<void> {
  if (!sources) return;
  const path = notePath(release.digest);
  const build: Build = { release, sources: storedSources(sources) };
  await mkdir(dirname(path), { recursive: true, mode: 0o700 })
    .then(() => writeFile(path, JSON.stringify(build)))
    .catch(() => {});
}

async function packedBuild(digest: Digest): Promise<Build[]> {
  const build = parseJson(await readFile(notePath(digest), 'utf8').catch(() => '')) as Build | undefined;
  return build ? [build] : [];
}

function notePath(digest: Digest): string {
  return join(homeFolder(), 'builds', `${digest}.json`);
}
