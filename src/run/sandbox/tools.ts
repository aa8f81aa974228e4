import { existsSync, mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, sep } from 'node:path';
import { HarnessError } from '../../core/errors.js';
import { isWithin } from '../../core/folders.js';
import { which } from '../../core/process/which.js';

/**
 * Links programs from the user's PATH into the folder `bin`.
 * Returns what a sandbox must show for them to run, which never takes in a `hidden` folder.
 */
export function linkTools(names: readonly string[], bin: string, hidden: readonly string[]): string[] {
  mkdirSync(bin, { recursive: true });
  const shown = names.flatMap((name) => {
    const found = which(name);
    if (!found)
      throw new HarnessError(
        `the tool ${name} is not on your PATH`,
        `Install ${name}, or take it out of \`tools\`.`,
      );
    symlinkSync(found, join(bin, name));
    return [found, realpathSync(found)].map((program) => installOf(program, [homedir(), ...hidden]));
  });
  return [...new Set(shown)].filter((path) => !isShownAnyway(path));
}

/** A program seldom stands alone: it needs the rest of its node_modules, or of the prefix that it is installed in. */
function installOf(program: string, hidden: readonly string[]): string {
  const modules = program.indexOf(`${sep}node_modules${sep}`);
  if (modules !== -1) return join(program.slice(0, modules), 'node_modules');
  const prefix = dirname(dirname(program));
  const isOwnPrefix =
    ['bin', 'shims'].includes(basename(dirname(program))) &&
    ['lib', 'libexec', 'pkg'].some((name) => existsSync(join(prefix, name))) &&
    prefix !== join(homedir(), '.local') &&
    !hidden.some((folder) => isWithin(prefix, folder));
  return isOwnPrefix ? prefix : program;
}

function isShownAnyway(path: string): boolean {
  return (
    ['/usr', '/bin', '/sbin', '/lib'].some((root) => isWithin(root, path)) &&
    basename(path) !== 'node_modules'
  );
}
