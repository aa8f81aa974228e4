import type { Digest, Finding, Release } from './generated/types.js';

/** The bytes being judged: an archive, and a copy of it unpacked. */
export interface Subject {
  release: Release;
  /** Whether it is a package for npm to install, rather than a tree that may happen to hold a package.json. */
  isNpmPackage: boolean;
  archive: string;
  archiveSha256: Digest;
  /** The content below the archive's root folder. Nothing may write here. */
  dir: string;
  /** Every file and link, by its path with forward slashes. */
  files: ReadonlyMap<string, TreeFile>;
  /** The working folder that it was packed from, if it was. */
  projectDir?: string;
  /** proofledger's own files, which a tree leaves out, relative to `projectDir`. A folder ends in a slash. */
  leftOut: readonly string[];
  /** Whether it is a folder whose packing runs a build. */
  isBuilt?: boolean;
  /** What that build may have read, unless the folder is too large to tell. */
  sources?: Sources;
  /** For a package with siblings: those, as NAME@VERSION, that the registry supplies in place of the local ones. */
  fromRegistry?: string[];
  /** Whether it holds files that git ignores, such as a build's output, so that no commit says what is in them. */
  shipsIgnored?: boolean;
  /** The git tags on its commit, where it was packed from a clean checkout. */
  tags: readonly string[];
  /** What packing noticed, such as a script that it does not run. */
  warnings: readonly Finding[];
}

export type Sources = Pick<Subject, 'files' | 'leftOut'>;

/** A folder on disk with the list of its files: all that is needed to read what a subject holds. */
export type FileTree = Pick<Subject, 'dir' | 'files'>;

export interface TreeFile {
  /** The git blob id, in the SHA-256 object format. */
  id: Digest;
  size: number;
  executable: boolean;
  /** The target, when it is a symbolic link. */
  link?: string;
}

export function releaseLabel({ name, version }: Pick<Release, 'name' | 'version'>): string {
  return version === null ? name : `${name}@${version}`;
}

/** Only a public source is recorded with its address. */
export function isPublicSource(source: string): boolean {
  return source.startsWith('npm:') || source.startsWith('git+https://');
}

export function gitModeOf({ link, executable }: TreeFile): string {
  if (link !== undefined) return '120000';
  return executable ? '100755' : '100644';
}

export const MARKDOWN_FILE = /\.(?:md|markdown)$/i;
