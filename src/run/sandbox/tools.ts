import { existsSync, lstatSync, mkdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, sep } from 'node:path';
import { linkProgram } from '../../core/links.js';
import { HarnessError } from '../../core/errors.js';
import { foldersInCheckout, isWithin } from '../../core/folders.js';
import type { RunContext } from '../../core/host.js';
import type { Exited } from '../../core/observation.js';
import { which } from '../../core/process/which.js';
import { readHead } from '../../core/read-head.js';

const SHIM_TARGET = /"\$basedir\/(\.\.\/[^"]+)" +"\$@"/;

/**
 * Links programs from the project's node_modules, or else from the user's PATH, into the folder `bin`.
 * Returns what a sandbox must show for them to run, which never takes in a `hidden` folder.
 */
export function linkTools(
  names: readonly string[],
  bin: string,
  { projectDir, hidden }: Pick<RunContext, 'projectDir' | 'hidden'>,
): string[] {
  mkdirSync(bin, { recursive: true });
  const shown = names.flatMap((name) => {
    const installed = which(name, binFoldersOf(projectDir));
    const found = installed ? behindShim(installed) : which(name);
    if (!found)
      throw new HarnessError(
        `the tool ${name} is not on your PATH, nor in the project's node_modules/.bin`,
        `Install ${name}, or take it out of \`tools\`.`,
      );
    linkProgram(found, join(bin, name));
    return [found, realpathSync(found)].map((program) => installOf(program, [homedir(), ...hidden]));
  });
  return [...new Set(shown)].filter((path) => !isShownAnyway(path));
}

/** The version that a tool's `command` printed. Throws if the tool did not run. */
export function toolVersion(name: string, command: string, { exit, stdout, stderr }: Exited): string {
  const version = (stdout.text.trim() || stderr.text.trim()).split('\n')[0] ?? '';
  if (exit === 0) return version;
  throw new HarnessError(
    `the tool ${name} does not run in the sandbox: ${version || `exit ${exit}`}`,
    `Check that \`${command}\` prints a version and needs nothing from your home folder.`,
  );
}

/** The project's own, and those of the monorepo around it. */
function binFoldersOf(dir: string): string[] {
  return foldersInCheckout(dir).map((folder) => join(folder, 'node_modules', '.bin'));
}

/**
 * Where npm makes a link, pnpm writes a script. That works only in its own folder, and it sets NODE_PATH, through
 * which the release could load packages that it does not declare. So the program that it starts is used instead.
 */
function behindShim(path: string): string {
  if (lstatSync(path).isSymbolicLink()) return path;
  const target = SHIM_TARGET.exec(readHead(path, 64 * 1024).toString())?.[1];
  const program = target && join(realpathSync(dirname(path)), target);
  return program && existsSync(program) ? program : path;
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
