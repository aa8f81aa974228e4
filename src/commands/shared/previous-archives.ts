import { ProofError } from '../../core/errors.js';
import type { Release } from '../../core/generated/types.js';
import { releaseLabel, type Subject } from '../../core/subject.js';
import { keptArchive } from '../../ecosystems/compare/archives.js';
import { historyOf } from '../../ecosystems/compare/history.js';
import { releasesCompared, resultsThatCount } from '../../publish/report/changes.js';
import { unpublishedSecretsIn } from './archive-secrets.js';
import type { AssessedRelease } from './assess-release.js';
import { historyOptions, loadNamed, type PreviousOptions, wantedBy } from './previous.js';

/** For an export: the archives of the releases that its results compared with, as far as it can carry them. */
export async function archivesCompared(
  assessed: AssessedRelease,
  options: PreviousOptions,
): Promise<{ archives: Subject[]; warnings: string[] }> {
  const archives: Subject[] = [];
  for (const release of releasesCompared(resultsThatCount(assessed.assessment, assessed.records.results))) {
    const archive = await archiveOf(release, assessed, options);
    if (!archive || (await unpublishedSecretsIn(archive, assessed)).length > 0) {
      const why = archive ? 'holds a secret, and may not be public' : 'cannot be had here';
      return {
        archives,
        warnings: [
          `The archive of ${releaseLabel(release)} ${why}. It is left out, so a replay cannot compare with it.`,
        ],
      };
    }
    archives.push(archive);
  }
  return { archives, warnings: [] };
}

/** The copy that the run kept or, on another machine, the release fetched again. */
async function archiveOf(
  release: Release,
  assessed: AssessedRelease,
  options: PreviousOptions,
): Promise<Subject | undefined> {
  const where = await historyOptions(assessed, options);
  const isNamed = !['auto', 'none'].includes(wantedBy(assessed, options).spec);
  const ways = [
    () => keptArchive(release, where),
    async () => (isNamed ? (await loadNamed(assessed, options)).subject : undefined),
    async () => (await historyOf(assessed.subject, where)).fetch(release.version ?? ''),
  ];
  for (const way of ways) {
    const found = await way().catch((error: unknown) => {
      if (!(error instanceof ProofError) || options.signal?.aborted) throw error;
    });
    if (found?.release.digest === release.digest) return { ...found, release };
  }
  return undefined;
}
