import { posix } from 'node:path';
import { locate } from '../../../subject/locate.js';
import type { FileTree } from '../../../core/subject.js';
import { readManifest, type Manifest } from './manifest.js';

export const NODE_EXTENSIONS: readonly string[] = ['.js', '.json', '.node'];

/** A path in the form that a subject's `files` has. One that climbs out starts with `..`. */
export function tidyPath(...parts: string[]): string {
  return posix.join('.', ...parts).replace(/\/$/, '');
}

/** npm unpacks no links, so only a regular file reaches a consumer. */
export function ships({ files }: FileTree, path: string): boolean {
  const file = files.get(path);
  return file !== undefined && file.link === undefined;
}

/** Finds a file as `require` does: by its name, with an extension added, or as a folder. */
export function findFile(tree: FileTree, path: string, extensions = NODE_EXTENSIONS): string | undefined {
  const asFile = (base: string): string[] => [base, ...extensions.map((extension) => base + extension)];
  const asIndex = (base: string): string[] => asFile(tidyPath(base, 'index')).slice(1);
  const first = (paths: string[]): string | undefined => paths.find((each) => ships(tree, each));
  const direct = first(asFile(path));
  if (direct !== undefined || locate(tree, path).kind !== 'folder') return direct;
  const main = readManifest(tree, tidyPath(path, 'package.json'))?.main;
  const named = typeof main === 'string' && main !== '' ? [tidyPath(path, main)] : [];
  return first([...named.flatMap((base) => [...asFile(base), ...asIndex(base)]), ...asIndex(path)]);
}

/** The shipped file that a disk which ignores letter case would have found for this path. */
export function findIgnoringCase(
  { files }: FileTree,
  path: string,
  extensions: readonly string[] = [],
): string | undefined {
  const endings = ['', ...extensions, ...extensions.map((extension) => `/index${extension}`)];
  const wanted = new Set(endings.map((ending) => (path + ending).toLowerCase()));
  for (const [each, { link }] of files) if (link === undefined && wanted.has(each.toLowerCase())) return each;
  return undefined;
}

/** The package.json that governs a file: the nearest one above it. */
export function scopeOf(tree: FileTree, path: string): { folder: string; manifest: Manifest } {
  let folder = posix.dirname(path);
  while (folder !== posix.dirname(folder) && !ships(tree, `${folder}/package.json`)) {
    folder = posix.dirname(folder);
  }
  return { folder, manifest: readManifest(tree, tidyPath(folder, 'package.json')) ?? {} };
}

/** Whether its extension, or the `type` above it, makes a file an ES module. Syntax is not considered. */
export function isDeclaredEsm(tree: FileTree, path: string): boolean {
  const extension = posix.extname(path);
  if (extension === '.mjs') return true;
  return (extension === '.js' || extension === '') && scopeOf(tree, path).manifest.type === 'module';
}

export function isScript(path: string): boolean {
  return /^(\.[cm]?js)?$/.test(posix.extname(path));
}

/** The package that a bare specifier names. */
export function packageOf(specifier: string): string {
  return specifier
    .split('/')
    .slice(0, specifier.startsWith('@') ? 2 : 1)
    .join('/');
}

/** An ES import, like an address in CSS, is a URL, which may have a query and escapes. */
export function filePartOf(url: string): string {
  const path = url.replace(/[?#].*/, '');
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
