import { closeSync, fchmodSync, mkdirSync, openSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ReadEntry } from 'tar';
import { linkOrCopy } from '../core/links.js';
import { errnoOf } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import type { TreeFile } from '../core/subject.js';
import { cutMiddle } from '../core/text.js';
import { parentsOf } from '../core/walk.js';
import { type ArchiveSource, readArchive, refusal } from './read-archive.js';
import { blobHash, linkFile } from './tree-id.js';

export interface Unpacked {
  /** The name of the archive's one root folder. */
  root: string;
  /** Every file and link below it, sorted by path. */
  files: Map<string, TreeFile>;
}

const FILE_TYPES = new Set(['File', 'OldFile', 'ContiguousFile']);
/** A larger archive is first read once against the limits. A smaller one cannot fill the disk before they stop it. */
const MEASURE_FIRST_BYTES = 1024 * 1024;

/**
 * Unpacks what lies below an untrusted archive's root folder into `dir`, which must be new or empty.
 * With `whole`, it needs no root folder, and keeps any that it has.
 */
export async function unpackArchive(
  source: ArchiveSource,
  dir: string,
  { whole = false } = {},
): Promise<Unpacked> {
  if (statSync(source.path).size > MEASURE_FIRST_BYTES) await readArchive(source, () => {});
  mkdirSync(dir, { recursive: true });
  const unpacker = new Unpacker(source, dir, whole);
  try {
    await readArchive(source, (entry) => unpacker.take(entry));
    return unpacker.finish();
  } catch (error) {
    const why = {
      EEXIST: 'two of its paths are the same on this file system',
      ENAMETOOLONG: 'a path is too long',
    }[errnoOf(error) ?? ''];
    throw why ? refusal(source, why) : error;
  } finally {
    unpacker.closeFile();
  }
}

/** Links are made last, when every file and folder exists, so nothing can be written through one. */
class Unpacker {
  readonly #source: ArchiveSource;
  readonly #dir: string;
  readonly #whole: boolean;
  readonly #files = new Map<string, TreeFile>();
  readonly #folders = new Set<string>();
  #root: string | undefined;
  #descriptor: number | undefined;

  constructor(source: ArchiveSource, dir: string, whole: boolean) {
    this.#source = source;
    this.#whole = whole;
    this.#dir = dir;
  }

  take(entry: ReadEntry): void {
    const path = this.#pathOf(entry);
    if (entry.type === 'Directory') return;
    if (entry.type !== 'SymbolicLink' && !FILE_TYPES.has(entry.type)) {
      this.#refuse(entry, entry.type === 'Link' ? 'is a hard link' : `is not a file but a ${entry.type}`);
    }
    if (path === '') this.#refuse(entry, 'is not inside a root folder');
    if (this.#folders.has(path)) this.#refuse(entry, 'is also a folder');
    for (const parent of parentsOf(path)) this.#makeFolder(parent, entry);
    if (entry.type === 'SymbolicLink') this.#add(path, linkFile(entry.linkpath ?? ''), entry);
    else this.#write(path, entry);
  }

  finish(): Unpacked {
    for (const [path, { link }] of this.#files)
      if (link !== undefined) linkOrCopy(link, join(this.#dir, path), this.#dir);
    return { root: this.#root ?? '', files: new Map([...this.#files].sort(([a], [b]) => (a < b ? -1 : 1))) };
  }

  closeFile(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  #pathOf(entry: ReadEntry): string {
    const steps = entry.path.split('/').filter((step) => step !== '' && step !== '.');
    const root = this.#whole ? undefined : steps.shift();
    if (/^(\/|[A-Za-z]:\/)|(^|[\\/])\.\.([\\/]|$)|\0/.test(entry.path))
      this.#refuse(entry, 'escapes its folder');
    if (steps.length > LIMITS.nesting) this.#refuse(entry, `is deeper than the limit of ${LIMITS.nesting}`);
    this.#root ??= root;
    if (root !== undefined && root !== this.#root) {
      this.#refuse(entry, `lies beside "${this.#root}", and there must be one root folder`);
    }
    return steps.join('/');
  }

  #makeFolder(path: string, entry: ReadEntry): void {
    if (this.#folders.has(path)) return;
    const file = this.#files.get(path);
    if (file) this.#refuse(entry, `would be written through the ${file.link ? 'link' : 'file'} "${path}"`);
    if (this.#folders.size >= LIMITS.archiveEntries) this.#refuse(entry, 'is past the limit on entries');
    mkdirSync(join(this.#dir, path), { recursive: true });
    this.#folders.add(path);
  }

  #write(path: string, entry: ReadEntry): void {
    const executable = ((entry.mode ?? 0) & 0o100) !== 0;
    const hash = blobHash(entry.size);
    if (!this.#files.has(path)) {
      this.#descriptor = openSync(join(this.#dir, path), 'wx');
      fchmodSync(this.#descriptor, executable ? 0o755 : 0o644);
    }
    entry.on('data', (chunk: Buffer) => {
      hash.update(chunk);
      if (this.#descriptor !== undefined) writeFileSync(this.#descriptor, chunk);
    });
    entry.on('end', () => {
      this.closeFile();
      this.#add(path, { id: hash.digest('hex'), size: entry.size, executable }, entry);
    });
  }

  /** Some versions of npm pack a file twice. That is harmless only if every reader gets the same file. */
  #add(path: string, file: TreeFile, entry: ReadEntry): void {
    const first = this.#files.get(path) ?? file;
    if (first.id !== file.id || first.executable !== file.executable || first.link !== file.link) {
      this.#refuse(entry, 'is in it twice, with different content');
    }
    this.#files.set(path, file);
  }

  #refuse(entry: ReadEntry, why: string): never {
    throw refusal(this.#source, `"${cutMiddle(entry.path, 200)}" ${why}`);
  }
}
