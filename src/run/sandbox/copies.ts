import { constants, copyFileSync, linkSync, lstatSync, mkdirSync, readdirSync, readlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { linkOrCopy } from '../../core/links.js';
import { removeFolder } from '../../core/remove.js';
import type { SharedFolder } from '../../core/sandbox.js';
import { remembered } from '../../core/remember.js';

/** Without EXCL the target is truncated first, and ext4 then writes each file to disk at once. */
const AS_NEW_FILE = constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL;

export function copyFile(source: string, target: string): void {
  copyFileSync(source, target, AS_NEW_FILE);
}

/** Much quicker to make and to remove than a copy, but only for a file that nothing will write to. */
export function linkFile(source: string, target: string): void {
  try {
    linkSync(source, target);
  } catch {
    copyFile(source, target);
  }
}

/** Copies files with their modes, and links as they are. None of them may exist yet. `only` names the entries to take. */
export function copyFolder(from: string, to: string, placeFile = copyFile, only?: readonly string[]): void {
  mkdirSync(to, { recursive: true });
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    if (only && !only.includes(entry.name)) continue;
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isDirectory()) copyFolder(source, target, placeFile);
    else if (entry.isSymbolicLink()) linkOrCopy(readlinkSync(source), target);
    else if (entry.isFile()) placeFile(source, target);
  }
}

interface Copy {
  path: string;
  fingerprint: string;
}

/**
 * Without mounts nothing is read-only, so each running case gets a copy of its own, kept below `dir`.
 * A copy goes to another case only if the last one left it untouched.
 */
export function shareByCopy(dir: string): (folder: string) => SharedFolder {
  const idle = new Map<string, Copy[]>();
  let made = 0;

  function makeCopy(folder: string): Copy {
    const path = join(dir, String(made++), basename(folder));
    copyFolder(folder, path);
    return { path, fingerprint: fingerprintOf(path) };
  }

  return (folder) => {
    const copies = remembered(idle, folder, () => []);
    const copy = copies.pop() ?? makeCopy(folder);
    return {
      path: copy.path,
      release: () => (isUntouched(copy) ? copies.push(copy) : removeFolder(join(copy.path, '..'))),
    };
  };
}

function isUntouched({ path, fingerprint }: Copy): boolean {
  try {
    return fingerprintOf(path) === fingerprint;
  } catch {
    return false;
  }
}

/** Every write updates a file's ctime, and no program can set that back. */
function fingerprintOf(path: string): string {
  const stats = lstatSync(path);
  const own = `${stats.ctimeMs}:${stats.size}:${stats.mode}`;
  if (!stats.isDirectory()) return own;
  return [own, ...readdirSync(path).map((name) => name + fingerprintOf(join(path, name)))].join('/');
}
