import { existsSync, readdirSync, statSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { ProofError } from '../../core/errors.js';
import { LITTER } from '../../ledger/layout.js';
import { withoutCredentials } from '../../subject/spec.js';
import { isExport } from './layout.js';

/** A command's SOURCE, as a folder on this machine. */
export interface OpenSource {
  dir: string;
  /** Its name in a message. */
  shownAs: string;
  /** Whether `dir` is a scratch copy of an archive or a download. */
  isCopy: boolean;
  isExport: boolean;
}

export interface SourceOptions {
  cwd: string;
  /** An archive is unpacked below this folder, which the caller removes. */
  scratch: string;
  signal?: AbortSignal;
}

const URL_START = /^https?:\/\//i;

/** Opens a folder, a .tgz or the URL of one. */
export async function openSource(source: string, options: SourceOptions): Promise<OpenSource> {
  const isUrl = URL_START.test(source);
  const shownAs = isUrl ? withoutCredentials(source).replace(/[?#].*/, '') : source;
  const path = isUrl ? await fetchArchive(source, options) : resolve(options.cwd, source);
  const isCopy = existsSync(path) && statSync(path).isFile();
  const dir = isCopy ? await unpack(path, shownAs, options) : path;
  return { dir, shownAs, isCopy, isExport: isExport(dir) };
}

export function notAnExport({ shownAs }: OpenSource): ProofError {
  const next =
    'Name what `proofledger export` wrote: a folder, a .tgz or its URL. A release goes after `audit --subject`.';
  return new ProofError('not-an-export', `${shownAs} is not an export`, next);
}

async function fetchArchive(url: string, { scratch, signal }: SourceOptions): Promise<string> {
  const { download } = await import('../../subject/download.js');
  const path = join(await mkdtemp(join(scratch, 'download-')), 'source.tgz');
  await download(url, path, signal);
  return path;
}

async function unpack(path: string, shownAs: string, { scratch, signal }: SourceOptions): Promise<string> {
  const { unpackArchive } = await import('../../subject/unpack.js');
  const { refusal } = await import('../../subject/read-archive.js');
  const dir = await mkdtemp(join(scratch, 'source-'));
  const archive = { path, shownAs, signal };
  const { files } = await unpackArchive(archive, dir, { whole: true });
  const link = [...files].find(([, file]) => file.link !== undefined);
  if (link) throw refusal(archive, `"${link[0]}" is a link`);
  // Whoever packs it again may do so from inside its folder, or from above.
  const [only, ...others] = readdirSync(dir, { withFileTypes: true }).filter(
    ({ name }) => !LITTER.test(name),
  );
  return only?.isDirectory() && others.length === 0 ? join(dir, only.name) : dir;
}
