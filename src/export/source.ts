import { existsSync, statSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { ProofError } from '../core/errors.js';
import { STATE_FOLDER } from '../core/folders.js';
import { withoutCredentials } from '../subject/spec.js';
import { isExport, NAMES } from './layout.js';

/** A command's SOURCE, as a folder on this machine. */
export interface OpenSource {
  kind: 'export' | 'ledger';
  dir: string;
  /** Its name in a message. */
  shownAs: string;
  /** Whether `dir` is a scratch copy of an archive or a download. */
  isCopy: boolean;
}

export interface SourceOptions {
  cwd: string;
  /** An archive is unpacked below this folder, which the caller removes. */
  scratch: string;
  signal?: AbortSignal;
}

const URL_START = /^https?:\/\//i;

/** Opens a folder, a .tgz or the URL of one. Any folder that is no export is taken for a ledger, or for a project with one. */
export async function openSource(source: string, options: SourceOptions): Promise<OpenSource> {
  const isUrl = URL_START.test(source);
  const shownAs = isUrl ? withoutCredentials(source).replace(/[?#].*/, '') : source;
  const path = isUrl ? await fetchArchive(source, options) : resolve(options.cwd, source);
  const isCopy = existsSync(path) && statSync(path).isFile();
  const folder = isCopy ? await unpack(path, shownAs, options) : path;
  if (isExport(folder)) return { kind: 'export', dir: folder, shownAs, isCopy };

  const places = [folder, join(folder, STATE_FOLDER, 'ledger'), join(folder, NAMES.ledger)];
  const dir = places.find((place) => existsSync(join(place, 'records')));
  if (dir || !isCopy) return { kind: 'ledger', dir: dir ?? folder, shownAs, isCopy };
  const next = 'Name what `proofledger export` wrote. To check a release against it, add --subject FILE.';
  throw new ProofError('not-an-export', `${shownAs} holds neither an export nor a ledger`, next);
}

async function fetchArchive(url: string, { scratch, signal }: SourceOptions): Promise<string> {
  const { download } = await import('../subject/download.js');
  const path = join(await mkdtemp(join(scratch, 'download-')), 'source.tgz');
  await download(url, path, signal);
  return path;
}

async function unpack(path: string, shownAs: string, { scratch, signal }: SourceOptions): Promise<string> {
  const { unpackArchive } = await import('../subject/unpack.js');
  const { refusal } = await import('../subject/read-archive.js');
  const dir = await mkdtemp(join(scratch, 'source-'));
  const archive = { path, shownAs, signal };
  const { files } = await unpackArchive(archive, dir);
  const link = [...files].find(([, file]) => file.link !== undefined);
  if (link) throw refusal(archive, `"${link[0]}" is a link`);
  return dir;
}
