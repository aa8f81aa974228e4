import { existsSync, lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import {
  CASES_FOLDER,
  CONFIG_NAMES,
  EXPORT_STATEMENT,
  FIRST_RECORDS,
  STATE_FOLDER,
} from '../core/folders.js';
import { expandGlob } from '../core/glob.js';
import { readText } from '../core/read-text.js';
import { parentsOf } from '../core/walk.js';
import { markOf } from './archive-mark.js';

const ALWAYS_OWN = [...CONFIG_NAMES, '.mission/evals/'];

export interface Sorted {
  kept: string[];
  /** The own files that were there. A folder stands for all that is in it, and ends in a slash. */
  leftOut: string[];
}

/** Splits a folder's paths into the release's files and proofledger's own, which are named or known by their look. */
export function separateOwnFiles(dir: string, paths: readonly string[], named: readonly string[]): Sorted {
  const visible = paths.filter(
    (path) => !parentsOf(path).some((parent) => posix.basename(parent) === STATE_FOLDER),
  );
  const recognised = visible.flatMap((path) => recognise(dir, path) ?? []);
  return leaveOut(visible, [...ALWAYS_OWN, ...named, ...recognised]);
}

export function leaveOut(paths: readonly string[], list: readonly string[]): Sorted {
  const listed = new Set(list);
  const leftOut = new Set<string>();
  const kept = paths.filter((path) => {
    const entry = [...parentsOf(path).map((parent) => `${parent}/`), path].find((name) => listed.has(name));
    if (entry !== undefined) leftOut.add(entry);
    return entry === undefined;
  });
  return { kept, leftOut: [...leftOut].sort() };
}

/** A fetched repository's config is not read, so its cases folder is recognised by what it holds. */
export async function casesFolderOf(dir: string): Promise<string[]> {
  for (const path of expandGlob(dir, `${CASES_FOLDER}/**/*.{yaml,yml}`).files) {
    const text = lstatSync(path).isFile() ? await readText(path).catch(() => '') : '';
    if (/\bcases"?:/.test(text) && /\buntested"?:/.test(text)) return [`${CASES_FOLDER}/`];
  }
  return [];
}

/** The ledger, export or packed tree that this path shows to be there, if any. */
function recognise(dir: string, path: string): string | undefined {
  if (path.endsWith(`/${FIRST_RECORDS}`)) return path.slice(0, -FIRST_RECORDS.length);
  if (path.endsWith(`/${EXPORT_STATEMENT}`)) {
    const folder = path.slice(0, -EXPORT_STATEMENT.length);
    return existsSync(join(dir, folder, 'ledger', FIRST_RECORDS)) ? folder : undefined;
  }
  if (!/\.(tgz|tar\.gz)$/.test(path)) return undefined;
  return lstatSync(join(dir, path), { throwIfNoEntry: false })?.isFile() && markOf(join(dir, path))
    ? path
    : undefined;
}
