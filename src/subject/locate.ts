import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '../core/limits.js';
import type { FileTree } from '../core/subject.js';

/** Where a path leads once its links are followed. The root folder's path is empty. */
export type Location = { kind: 'file' | 'folder'; path: string } | { kind: 'missing' | 'outside' };

const MOST_LINKS = 40;
const listings = new WeakMap<FileTree['files'], Map<string, Set<string>>>();

/** Follows a path through the subject's list of files, so that no file outside the subject is ever found. */
export function locate({ files }: FileTree, path: string): Location {
  if (path.startsWith('/')) return { kind: 'outside' };
  const ahead = path.split('/');
  const behind: string[] = [];
  let links = 0;
  for (let name = ahead.shift(); name !== undefined; name = ahead.shift()) {
    if (name === '' || name === '.') continue;
    if (name === '..') {
      if (behind.pop() === undefined) return { kind: 'outside' };
      continue;
    }
    const link = files.get([...behind, name].join('/'))?.link;
    if (link === undefined) behind.push(name);
    else if (link.startsWith('/')) return { kind: 'outside' };
    else if (++links > MOST_LINKS) return { kind: 'missing' };
    else ahead.unshift(...link.split('/'));
  }
  const found = behind.join('/');
  if (files.has(found)) return { kind: 'file', path: found };
  return listingOf(files).has(found) ? { kind: 'folder', path: found } : { kind: 'missing' };
}

/** The names in a folder; none when the path is no folder. */
export function namesIn(tree: FileTree, folder: string): string[] {
  const found = locate(tree, folder);
  return found.kind === 'folder' ? [...(listingOf(tree.files).get(found.path) ?? [])].sort() : [];
}

/** The bytes of a manifest or document. Undefined when the path leads to no file, or to one past the limit. */
export function readShipped(tree: FileTree, path: string): Buffer | undefined {
  const found = locate(tree, path);
  if (found.kind !== 'file') return undefined;
  const size = tree.files.get(found.path)?.size ?? 0;
  return size > LIMITS.inputFileBytes ? undefined : readFileSync(join(tree.dir, found.path));
}

/** Joins paths within a subject, in the form that `files` has them: no `./`, no final slash. */
export function below(folder: string, ...paths: string[]): string {
  const names = [folder, ...paths].flatMap((path) => path.split('/'));
  return names.filter((name) => name !== '' && name !== '.').join('/');
}

function listingOf(files: FileTree['files']): Map<string, Set<string>> {
  let listing = listings.get(files);
  if (listing !== undefined) return listing;
  listing = new Map([['', new Set<string>()]]);
  for (const path of files.keys()) {
    let folder = '';
    for (const name of path.split('/')) {
      listing.set(folder, (listing.get(folder) ?? new Set<string>()).add(name));
      folder = folder === '' ? name : `${folder}/${name}`;
    }
  }
  listings.set(files, listing);
  return listing;
}
