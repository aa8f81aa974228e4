// Whether the registry has a packed package's version already, and with the same content.
import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import type { Ecosystem } from '../../../core/ecosystem.js';
import { HarnessError } from '../../../core/errors.js';
import { isObject } from '../../../core/json.js';
import { remembered } from '../../../core/remember.js';
import { type FileTree, releaseLabel, type Subject } from '../../../core/subject.js';
import { changedPaths, fileListOf } from '../../../ledger/records/file-list.js';
import { openArchive } from '../../../subject/open-archive.js';
import { readManifest } from './manifest.js';
import { DEPENDENCY_FIELDS } from './pnpm-order.js';
import { fetchPublished, publishedVersions, type RegistryOptions } from './published.js';

export type Publication =
  | { state: 'unpublished' | 'same' }
  /** The registry did not answer. */
  | { state: 'unknown'; why: string }
  | { state: 'other'; changed: string[] };

export interface PublicationOptions extends Omit<RegistryOptions, 'publishConfig'> {
  scratch: string;
  ecosystems: readonly Ecosystem[];
}

/** Many members of a workspace ask about the same sibling. */
const known = new WeakMap<Subject['files'], Promise<Publication>>();

export function publicationOf(local: Subject, options: PublicationOptions): Promise<Publication> {
  return remembered(known, local.files, () =>
    lookUp(local, options).catch((error: unknown): Publication => {
      if (!(error instanceof HarnessError) || options.signal?.aborted) throw error;
      return { state: 'unknown', why: error.message };
    }),
  );
}

async function lookUp(local: Subject, options: PublicationOptions): Promise<Publication> {
  const { name, version } = local.release;
  const where = { ...options, publishConfig: readManifest(local)?.['publishConfig'] };
  if (version === null || !(await publishedVersions(name, where)).includes(version))
    return { state: 'unpublished' };
  const work = await mkdtemp(join(options.scratch, 'published-'));
  const path = await fetchPublished(name, version, work, where);
  if (path === undefined)
    return {
      state: 'unknown',
      why: `the registry lists ${releaseLabel(local.release)}, and does not serve it`,
    };
  const source = { path, shownAs: `npm:${releaseLabel(local.release)}`, signal: options.signal };
  const changed = differences(await openArchive(source, work, options.ecosystems), local);
  return changed.length === 0 ? { state: 'same' } : { state: 'other', changed };
}

/** The paths in which two packages differ. The layout of package.json, and the order of its dependencies, do not count. */
export function differences(one: FileTree, other: FileTree): string[] {
  const changed = changedPaths(fileListOf(one.files), fileListOf(other.files));
  return changed.filter((path) => path !== 'package.json' || manifestText(one) !== manifestText(other));
}

function manifestText(tree: FileTree): string {
  const sorted = (value: object): [string, unknown][] =>
    Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  const fields = sorted(readManifest(tree) ?? {});
  return JSON.stringify(
    fields.map(([key, value]) => [
      key,
      DEPENDENCY_FIELDS.includes(key) && isObject(value) ? sorted(value) : value,
    ]),
  );
}
