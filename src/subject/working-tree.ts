import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ProofError } from '../core/errors.js';
import { STATE_FOLDER } from '../core/folders.js';
import type { Digest } from '../core/generated/types.js';
import { formatLimit, LIMITS } from '../core/limits.js';
import type { TreeFile } from '../core/subject.js';
import { parentsOf, walkFiles } from '../core/walk.js';
import { contentOf, describePath, type DiskFile } from './disk-file.js';
import { gitPaths } from './git.js';
import { separateOwnFiles } from './own-files.js';
import { blobHash, linkFile, treeId } from './tree-id.js';

export interface TreeOptions {
  /** proofledger's own files, relative to the folder. A folder ends in a slash. */
  ownFiles: readonly string[];
  /** Paths to pass over, with no mention in `leftOut`. Outside git, it is also asked of each folder's name. */
  skip?: (path: string) => boolean;
  signal?: AbortSignal;
}

export interface WorkingTree {
  digest: Digest;
  files: Map<string, TreeFile>;
  leftOut: string[];
}

/** The digest and files that a folder has as a tree subject, without writing an archive. */
export async function scanWorkingTree(dir: string, options: TreeOptions): Promise<WorkingTree> {
  const { found, leftOut } = await listWorkingTree(dir, options);
  const files = new Map(found.map((file) => [file.path, hashed(dir, file)]));
  return { digest: treeId(files), files, leftOut };
}

/** The files that git tracks or would track, or all where there is no git, without proofledger's own. */
export async function listWorkingTree(
  dir: string,
  { ownFiles, ...options }: TreeOptions,
): Promise<{ found: DiskFile[]; leftOut: string[] }> {
  const all = new Map((await filesOf(dir, options)).map((file) => [file.path, file]));
  // The index may still list what lay in a folder that has since become a link.
  const paths = [...all.keys()].filter((path) => !parentsOf(path).some((parent) => all.has(parent))).sort();
  const { kept, leftOut } = separateOwnFiles(dir, paths, ownFiles);
  const found = kept.flatMap((path) => all.get(path) ?? []);
  if (found.reduce((bytes, { size }) => bytes + size, 0) > LIMITS.unpackedBytes) {
    const largest = found.reduce((one, other) => (other.size > one.size ? other : one));
    throw tooLarge(dir, `${formatLimit(LIMITS.unpackedBytes)}; its largest file is ${largest.path}`);
  }
  return { found, leftOut };
}

async function filesOf(dir: string, { skip, signal }: Omit<TreeOptions, 'ownFiles'>): Promise<DiskFile[]> {
  const files: DiskFile[] = [];
  const paths =
    (await gitPaths(dir, signal)) ??
    walkFiles(dir, (name) => name === '.git' || name === STATE_FOLDER || (skip?.(name) ?? false));
  for (const listed of paths) {
    const path = listed.replace(/\/$/, '');
    const file = skip?.(path) ? undefined : describePath(dir, path);
    if (typeof file === 'object') files.push(file);
    if (file === 'folder' && existsSync(join(dir, path, '.git'))) {
      for (const inner of await filesOf(join(dir, path), { skip, signal }))
        files.push({ ...inner, path: `${path}/${inner.path}` });
    }
    if (files.length >= LIMITS.archiveEntries) throw tooLarge(dir, `${LIMITS.archiveEntries} entries`);
  }
  return files;
}

function hashed(dir: string, file: DiskFile): TreeFile {
  if (file.link !== undefined) return linkFile(file.link);
  const hash = blobHash(file.size);
  for (const chunk of contentOf(dir, file)) hash.update(chunk);
  return { id: hash.digest('hex'), size: file.size, executable: file.executable };
}

function tooLarge(dir: string, limit: string): ProofError {
  const next = 'Check that it is the right folder, or have git ignore what is not part of the release.';
  return new ProofError('subject-too-large', `${dir} holds more than the limit of ${limit}`, next);
}
