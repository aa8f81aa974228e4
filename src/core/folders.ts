import { homedir } from 'node:os';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';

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
