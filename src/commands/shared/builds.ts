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
  warnings: string[];
}

/** The gate runs no build, so it packs what the last one left. That is the release only while its sources are the same. */
export async function checkBuilds(
  { subject, companions, project }: PlannedRelease,
  records: ReleaseRecords,
): Promise<CheckedBuilds> {
  const checked: Omit<CheckedBuilds, 'warnings'> = { release: subject.release, staleBuilds: {} };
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
  if (subject.shipsIgnored && !subject.isBuilt) {
    // Its author builds by hand. A later run on the same bytes may have had an old build, so the first one is named.
    const runs = (await recordedBuilds(project.ledger, subject.release.digest, records)).map(
      ({ release }) => release,
    );
    const { commit, dirty } = runs.findLast((run) => run.dirty === false) ?? runs.at(-1) ?? subject.release;
    checked.release = { ...subject.release, commit, dirty };
  }
  return { ...checked, warnings: movedOn(checked.release, subject) };
}

function movedOn(built: Release, { release: now, isBuilt }: Subject): string[] {
  const hasMoved = built.commit !== now.commit || (now.dirty === true && built.dirty === false);
  if (!hasMoved || built.commit === null) return [];
  const since = `these bytes were proved at commit ${built.commit.slice(0, 7)}, and the checkout has changed since.`;
  return isBuilt
    ? [`${since} The folder's own sources are the same. If the build reads others that changed, run again.`]
    : [
        `${since} They hold files that git ignores and packing does not build. If their sources changed, build and run again.`,
      ];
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
