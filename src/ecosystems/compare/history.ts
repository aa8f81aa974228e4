// Where the earlier releases of a subject are: a package's in its registry, a tree's at its git tags.
import { existsSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { HarnessError } from '../../core/errors.js';
import { findCheckout } from '../../core/folders.js';
import { git } from '../../core/process/git.js';
import { isPublicSource, type Subject } from '../../core/subject.js';
import { fetchFromGit } from '../../subject/fetch-git.js';
import { type LoadOptions, loadSubject } from '../../subject/load.js';
import { openArchive } from '../../subject/open-archive.js';
import { readManifest } from '../npm/read/manifest.js';
import { fetchPublished, publishedVersions } from '../npm/read/published.js';
import { realVersion } from './versions.js';

export interface History {
  /** Where it is, as in "there is no earlier version in the registry". */
  place: string;
  versions: readonly string[];
  /** The version that the subject is known to have been released as. */
  own?: string;
  /** Undefined when that version is listed and cannot be had. */
  fetch(version: string): Promise<Subject | undefined>;
}

export interface HistoryOptions extends Pick<LoadOptions, 'ecosystems' | 'scratch' | 'ownFiles' | 'signal'> {
  /** The folder whose registry settings count, and whose git tags do. */
  projectDir: string;
  /** The repository that the subject was fetched from, if it was. */
  gitUrl?: string;
}

const REMOTE_TAGS_MS = 5000;

/** It throws a HarnessError when the registry or the repository does not answer. */
export function historyOf(subject: Subject, options: HistoryOptions): Promise<History> {
  return subject.isNpmPackage ? inRegistry(subject, options) : atTags(subject, options);
}

async function inRegistry(subject: Subject, options: HistoryOptions): Promise<History> {
  const { ecosystems, scratch, projectDir, signal } = options;
  const { name, version, source } = subject.release;
  const isFromRegistry = source === 'registry' || source.startsWith('npm:');
  // What was fetched from a registry has its history there, wherever its author first sent it.
  const publishConfig = isFromRegistry ? undefined : readManifest(subject)?.publishConfig;
  const registry = { projectDir, publishConfig, signal };
  return {
    place: 'in the registry',
    versions: await publishedVersions(name, registry),
    own: isFromRegistry ? realVersion(version) : undefined,
    async fetch(wanted) {
      const work = await mkdtemp(join(scratch, 'subject-'));
      const path = await fetchPublished(name, wanted, work, registry);
      if (path === undefined) return undefined;
      const found = await openArchive({ path, shownAs: `${name}@${wanted}`, signal }, work, ecosystems);
      return {
        ...found,
        isNpmPackage: true,
        release: { ...found.release, source: isPublicSource(source) ? `npm:${name}@${wanted}` : 'registry' },
      };
    },
  };
}

async function atTags({ release, projectDir }: Subject, options: HistoryOptions): Promise<History> {
  const { scratch, gitUrl, signal } = options;
  const dir = projectDir ?? options.projectDir;
  const checkout = findCheckout(dir);
  const url = gitUrl ?? (checkout && pathToFileURL(checkout).href);
  const tags = url ? await versionTags(url, release.name, options) : new Map<string, Tag>();
  const isCurrent = ({ commit }: Tag): boolean => commit === release.commit && release.dirty === false;
  return {
    place: 'among the git tags',
    versions: [...tags.keys()],
    own: [...tags].find(([, tag]) => isCurrent(tag))?.[0],
    async fetch(version) {
      const spec = { kind: 'git', url: url ?? '', ref: tags.get(version)?.ref ?? '' } as const;
      const work = await mkdtemp(join(scratch, 'subject-'));
      const clone = await fetchFromGit(spec, { cwd: dir, work, signal });
      const folder = join(clone.dir, relative(checkout ?? dir, dir));
      if (!existsSync(folder)) return undefined;
      const found = await loadSubject(folder, { ...options, cwd: work, scripts: false, pack: 'tree' });
      return { ...found, release: { ...found.release, version, source: 'git' } };
    },
  };
}

interface Tag {
  ref: string;
  commit: string;
}

/** Tags such as `v1.2.3`. Where some carry the release's name, as `NAME@1.2.3` does in a monorepo, only those. */
async function versionTags(
  url: string,
  name: string,
  { scratch, gitUrl, signal }: HistoryOptions,
): Promise<Map<string, Tag>> {
  const limit = gitUrl === undefined ? [] : [AbortSignal.timeout(REMOTE_TAGS_MS)];
  const listed = await git(['ls-remote', '--tags', '--', url], {
    cwd: scratch,
    signal: AbortSignal.any([...limit, ...(signal ? [signal] : [])]),
  }).catch(() => signal?.throwIfAborted());
  if (!listed?.ok) throw new HarnessError('git did not list the tags', 'Make `git ls-remote --tags` work.');

  const [named, plain] = [new Map<string, Tag>(), new Map<string, Tag>()];
  // An annotated tag comes twice: its second line, which ends in ^{}, has the commit.
  for (const [, commit = '', tag = ''] of listed.stdout.matchAll(/^(\w+)\trefs\/tags\/([^^\n]+)/gm)) {
    const [, prefix, text] = /^(?:(.+?)(?:@|\/|--?))??v?(\d+\.\d+\.\d+.*)$/.exec(tag) ?? [];
    const version = realVersion(text);
    if (version === undefined || ![undefined, 'release', name, name.replace(/.*\//, '')].includes(prefix))
      continue;
    (prefix === undefined || prefix === 'release' ? plain : named).set(version, {
      ref: `refs/tags/${tag}`,
      commit,
    });
  }
  return named.size > 0 ? named : plain;
}
