import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { locateProject, type Project } from '../ecosystems/project.js';
import { stateFolderOf } from '../plan/config/state-folder.js';
import { CONFIG_NAMES, findCheckout, slashedPath } from '../core/folders.js';
import type { PlaceOptions } from '../core/options.js';

const MARKS = [...CONFIG_NAMES, 'goal.yaml', 'goal.yml'];

/**
 * The project whose goals are meant. The server, the commands and the hook may each start in another of
 * its folders, so all look upwards: for goals, a config or a contract, else for the checkout or the package.
 */
export async function locateGoals({ cwd, config, ledger }: PlaceOptions): Promise<Project> {
  const start = resolve(cwd ?? '.');
  const checkout = findCheckout(start);
  const folders = foldersUpTo(checkout, start);
  const dir =
    (await firstMarked(folders)) ??
    checkout ??
    folders.find((folder) => existsSync(join(folder, 'package.json')));
  const { PLUGIN_DATA } = process.env;
  const named = ledger || (dir === undefined && PLUGIN_DATA ? join(PLUGIN_DATA, 'goals') : undefined);
  return locateProject({ cwd: start, subject: dir, config, ledger: named });
}

/** `dir` and its parents. It stops below the home folder, whose settings are not a project's. */
function foldersUpTo(top: string | undefined, dir: string): string[] {
  const parent = dirname(dir);
  return dir === top || parent === dir || parent === homedir() ? [dir] : [dir, ...foldersUpTo(top, parent)];
}

async function firstMarked(folders: readonly string[]): Promise<string | undefined> {
  for (const folder of folders) {
    const marks = [join(await stateFolderOf(folder), 'goals'), ...MARKS.map((name) => join(folder, name))];
    if (marks.some((mark) => existsSync(mark))) return folder;
  }
  return undefined;
}

/** The project's path in its repository: the same in every worktree, and different for each project. */
export function projectKeyOf({ dir }: Project): string {
  return slashedPath(findCheckout(dir) ?? dir, dir) || '.';
}
