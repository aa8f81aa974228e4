import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { FIRST_RECORDS } from '../../../../core/folders.js';
import type { Subject } from '../../../../core/subject.js';
import { count, listSome } from '../../../../core/text.js';
import { below } from '../../../../subject/locate.js';

/** A file that others will get to read. */
export interface PublishedFile {
  path: string;
  onDisk: string;
  /** It is one of proofledger's own files, which a tree leaves out of the subject but not out of its repository. */
  isLeftOut: boolean;
}

const COMPRESSED = /\.(?:zip|jar|whl|t?gz|bz2|xz|zst|br|7z|rar|mcpb|skill|docx|xlsx|pptx)$/i;

/** Every regular file of the subject, and the config and case files beside it. */
export function publishedFiles({ files, dir, projectDir, leftOut }: Subject): PublishedFile[] {
  const shipped = [...files]
    .filter(([, { link }]) => link === undefined)
    .map(([path]) => ({ path, onDisk: join(dir, path), isLeftOut: false }));
  if (projectDir === undefined) return shipped;
  return [...shipped, ...leftOut.flatMap((path) => ownFilesAt(projectDir, below(path)))];
}

/** What a search of these files' bytes cannot see. */
export function unsearchable(files: readonly PublishedFile[]): string[] {
  const paths = files.map(({ path }) => path).filter((path) => COMPRESSED.test(path));
  return paths.length === 0
    ? []
    : [`The inside of ${count(paths.length, 'compressed file')}: ${listSome(paths)}.`];
}

function ownFilesAt(projectDir: string, path: string): PublishedFile[] {
  const onDisk = join(projectDir, path);
  const stats = lstatSync(onDisk, { throwIfNoEntry: false });
  if (stats?.isFile()) return [{ path, onDisk, isLeftOut: true }];
  if (!stats?.isDirectory() || /(?:^|\/)(?:\.proofledger|\.git|node_modules)$/.test(path)) return [];
  // Ledgers and exports are cleaned as they are written. They grow with each run, which must not change a result.
  if (['', 'ledger'].some((folder) => existsSync(join(onDisk, folder, FIRST_RECORDS)))) return [];
  return readdirSync(onDisk)
    .sort()
    .flatMap((name) => ownFilesAt(projectDir, `${path}/${name}`));
}
