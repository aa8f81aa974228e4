// `audit` and `replay` of npm:NAME@VERSION find the proof through the package's own manifest.
import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { lt, prerelease, rsort, valid } from 'semver';
import { ProofError } from '../../core/errors.js';
import { releaseLabel, type Subject } from '../../core/subject.js';
import { declaredKeys, declaredProof } from '../../ecosystems/npm/read/declared-proof.js';
import { fetchPublished, publishedVersions } from '../../ecosystems/npm/read/published.js';
import { ECOSYSTEMS } from '../../ecosystems/table.js';
import type { Held } from '../../publish/export/held-subject.js';
import { type OpenSource, openSource, type SourceOptions } from '../../publish/export/source.js';
import { loadSubject } from '../../subject/load.js';
import { openArchive } from '../../subject/open-archive.js';

/** An export, and the published bytes that named it and that it has to be about. */
export interface NamedProof {
  source: OpenSource;
  held: Held;
}

export async function openNamedProof(spec: string, options: SourceOptions): Promise<NamedProof> {
  const subject = await loadSubject(spec, {
    ...options,
    ecosystems: ECOSYSTEMS,
    ownFiles: [],
    scripts: false,
  });
  const shownAs = `npm:${releaseLabel(subject.release)}`;
  const source = await openSource(declaredProof(subject), options).catch((error: unknown) => {
    if (!(error instanceof ProofError) || options.signal?.aborted) throw error;
    const message = `the proof that ${shownAs} names cannot be opened: ${error.message}`;
    throw new ProofError(error.code, message, 'Check your network, or ask its publisher for the export.');
  });
  return { source, held: { subject, shownAs, isPublished: true } };
}

/** Whoever can publish a package can name a key in it, so a change of key is worth a look. */
export async function keyChanges(published: Subject, options: SourceOptions): Promise<string[]> {
  try {
    const previous = await versionBefore(published, options);
    if (!previous) return [];
    const [before, now] = [previous, published].map(
      (each) => declaredKeys(each).toSorted().join(', ') || 'no key',
    );
    if (before === now) return [];
    return [
      `the trusted key differs from the previous version's: ${releaseLabel(previous.release)} names ${before}, and this one names ${now}. Ask the publisher why.`,
    ];
  } catch (error) {
    if (!(error instanceof ProofError) || options.signal?.aborted) throw error;
    return [`the trusted key was not compared with the previous version's: ${error.message}`];
  }
}

async function versionBefore({ release }: Subject, options: SourceOptions): Promise<Subject | undefined> {
  const { cwd, scratch, signal } = options;
  const own = valid(release.version);
  if (own === null) return undefined;
  const registry = { projectDir: cwd, signal };
  const lower = (await publishedVersions(release.name, registry)).filter(
    (each) => valid(each) && lt(each, own),
  );
  const [version = rsort(lower)[0]] = rsort(lower.filter((each) => !prerelease(each)));
  if (version === undefined) return undefined;
  const out = await mkdtemp(join(scratch, 'previous-'));
  const path = await fetchPublished(release.name, version, out, registry);
  const shownAs = `npm:${release.name}@${version}`;
  if (path === undefined)
    throw new ProofError('subject-not-found', `the registry does not serve ${shownAs}`, '');
  return openArchive({ path, shownAs, signal }, scratch, ECOSYSTEMS);
}
