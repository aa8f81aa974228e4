import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

export const CONFIG_NAMES = ['proof.yaml', 'proof.yml'] as const;

/** Holds a project's cases, unless its config says otherwise. */
export const CASES_FOLDER = 'cases';

/** Holds a project's ledgers. */
export const STATE_FOLDER = '.proofledger';

/** The file by which a folder is known to be a ledger, and the one by which it is known to be an export. */
export const FIRST_RECORDS = 'records/0000000000.jsonl';
export const EXPORT_STATEMENT = 'release.sigstore.json';

/** Holds the user's private keys and this machine's memory of each ledger. */
export function homeFolder(): string {
  const { PROOFLEDGER_HOME, XDG_CONFIG_HOME, APPDATA } = process.env;
  if (PROOFLEDGER_HOME) return resolve(PROOFLEDGER_HOME);
  return join(XDG_CONFIG_HOME || APPDATA || join(homedir(), '.config'), 'proofledger');
}

/** Holds the pinned programs that proofledger installs. It can be deleted at any time. */
export function cacheFolder(): string {
  const { PROOFLEDGER_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (PROOFLEDGER_CACHE) return resolve(PROOFLEDGER_CACHE);
  return join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), '.cache'), 'proofledger');
}

/** Whether `path` is `folder` or lies below it, going by the names alone. */
export function isWithin(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return steps !== '..' && !steps.startsWith(`..${sep}`) && !isAbsolute(steps);
}

/** The path from `folder` to `path`, with forward slashes on every system. */
export function slashedPath(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, '/');
}

/** A path as a message shows it: relative when it lies below `cwd`. */
export function shownPath(cwd: string, path: string): string {
  return isWithin(cwd, path) ? slashedPath(cwd, path) || '.' : path;
}

/** The folder, and then each one above it. */
export function foldersFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersFrom(dirname(folder))];
}

/** The same, up to the top of the git checkout that the folder lies in, if there is one. */
export function foldersInCheckout(folder: string): string[] {
  const isTop = dirname(folder) === folder || existsSync(join(folder, '.git'));
  return isTop ? [folder] : [folder, ...foldersInCheckout(dirname(folder))];
}

/** The top folder of the git checkout that `dir` lies in. */
export function findCheckout(dir: string): string | undefined {
  if (existsSync(join(dir, '.git'))) return dir;
  return dirname(dir) === dir ? undefined : findCheckout(dirname(dir));
}
