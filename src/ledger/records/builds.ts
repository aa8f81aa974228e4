import type { Digest, Release, StoredSources } from '../../core/generated/types.js';
import { validatorFor } from '../../core/validators.js';
import { readJsonEvidence, type ReleaseRecords } from './read.js';

/** A folder's build, as a run or `pack` saw it. An older proofledger recorded no sources. */
export interface Build {
  release: Release;
  sources?: StoredSources;
}

/** The label of a plan's evidence on the sources of its subject, or of a release beside it. */
export function sourcesLabel(digest: Digest): string {
  return `sources ${digest}`;
}

/** The trusted runs in which a folder gave this tree, latest first. */
export async function recordedBuilds(
  dir: string,
  digest: Digest,
  { plans, reading }: ReleaseRecords,
): Promise<Build[]> {
  const builds = new Map<string, Build>();
  for (const { predicate: plan } of plans.filter(({ trusted }) => trusted).reverse()) {
    const release = [plan.subject, ...plan.with].find(
      (each) => each.digest === digest && each.source === 'folder',
    );
    const file = plan.evidence[sourcesLabel(digest)];
    const key = `${file} ${release?.commit} ${release?.dirty}`;
    if (!release || builds.has(key)) continue;
    const sources = await readJsonEvidence<unknown>(dir, file, reading);
    builds.set(key, validatorFor('sources')(sources) ? { release, sources } : { release });
  }
  return [...builds.values()];
}
