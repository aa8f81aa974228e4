import { createHash, type Hash } from 'node:crypto';
import type { Digest } from '../core/generated/types.js';
import { gitModeOf, type TreeFile } from '../core/subject.js';

type Folder = Map<string, Folder | TreeFile>;

/** A hash that gives the git blob id, once it is fed exactly `size` bytes. */
export function blobHash(size: number): Hash {
  return createHash('sha256').update(`blob ${size}\0`);
}

/** Git stores a symbolic link as a blob of its target. */
export function linkFile(link: string): TreeFile {
  const size = Buffer.byteLength(link);
  return { id: blobHash(size).update(link).digest('hex'), size, executable: false, link };
}

/** What `git write-tree` gives for these files in a repository of the SHA-256 object format. */
export function treeId(files: ReadonlyMap<string, TreeFile>): Digest {
  const root: Folder = new Map();
  for (const [path, file] of files) {
    const steps = path.split('/');
    const name = steps.pop() ?? '';
    steps.reduce(subfolder, root).set(name, file);
  }
  return folderId(root);
}

/** Git sorts a folder as if its name ended in a slash, so a folder's key has one. */
function subfolder(parent: Folder, name: string): Folder {
  const key = `${name}/`;
  if (!parent.has(key)) parent.set(key, new Map());
  return parent.get(key) as Folder;
}

function folderId(folder: Folder): Digest {
  const entries = [...folder]
    .map(([key, child]) => ({ key, child, order: Buffer.from(key) }))
    .sort((a, b) => Buffer.compare(a.order, b.order))
    .flatMap(({ key, child }) =>
      child instanceof Map
        ? [Buffer.from(`40000 ${key.slice(0, -1)}\0`), Buffer.from(folderId(child), 'hex')]
        : [Buffer.from(`${gitModeOf(child)} ${key}\0`), Buffer.from(child.id, 'hex')],
    );
  const body = Buffer.concat(entries);
  return createHash('sha256').update(`tree ${body.length}\0`).update(body).digest('hex');
}
