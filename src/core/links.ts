// Windows lets only privileged users make symbolic links. Where that is refused, these do the nearest thing.
import fs from 'node:fs';
import { dirname, resolve } from 'node:path';
import { errnoOf } from './errors.js';
import { isWithin } from './folders.js';
import { commandLine } from './process/shell.js';

/**
 * Links `path` to `target`. Failing that, a folder gets a junction, which needs no privilege, and a file a copy.
 * With `root`, a target outside it gets neither, so that a stranger's link cannot copy a file of this machine.
 */
export function linkOrCopy(target: string, path: string, root?: string): void {
  if (trySymlink(target, path)) return;
  const source = resolve(dirname(path), target);
  const stats = fs.statSync(source, { throwIfNoEntry: false });
  if (!stats || (root !== undefined && !isWithin(root, source))) return;
  if (stats.isDirectory()) fs.symlinkSync(source, path, 'junction');
  else fs.copyFileSync(source, path);
}

/** A program needs the files around it, so in place of a link it gets a script that starts it where it is. */
export function linkProgram(program: string, path: string): void {
  if (trySymlink(program, path)) return;
  fs.writeFileSync(path, `#!/bin/sh\nexec ${commandLine([program])} "$@"\n`, { mode: 0o755 });
}

function trySymlink(target: string, path: string): boolean {
  try {
    fs.symlinkSync(target, path);
    return true;
  } catch (error) {
    if (errnoOf(error) !== 'EPERM') throw error;
    return false;
  }
}
