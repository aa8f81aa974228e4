import { mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { errnoOf, undefinedIfAbsent } from '../../core/errors.js';
import { findCheckout, STATE_FOLDER } from '../../core/folders.js';

/** Where `.proofledger/` lies for a project: in a linked git worktree, at the same place in the main one. */
export async function stateFolderOf(dir: string): Promise<string> {
  const checkout = findCheckout(dir);
  const main = checkout === undefined ? undefined : await mainWorktreeOf(checkout);
  return join(checkout && main ? join(main, relative(checkout, dir)) : dir, STATE_FOLDER);
}

/** Makes the folder, hidden from git and npm. */
export async function createStateFolder(stateFolder: string): Promise<void> {
  await mkdir(stateFolder, { recursive: true });
  for (const name of ['.gitignore', '.npmignore']) {
    await writeFile(join(stateFolder, name), '*\n', { flag: 'wx' }).catch((error: unknown) => {
      if (errnoOf(error) !== 'EEXIST') throw error;
    });
  }
}

/** Reads git's own pointers (gitrepository-layout), since starting git would slow every command. */
async function mainWorktreeOf(checkout: string): Promise<string | undefined> {
  const pointer = join(checkout, '.git');
  if (!(await stat(pointer)).isFile()) return undefined;
  const gitDir = resolve(checkout, (await readFile(pointer, 'utf8')).replace(/^gitdir:/, '').trim());
  // A submodule has a pointer too, but no common folder.
  const common = await readFile(join(gitDir, 'commondir'), 'utf8').catch(undefinedIfAbsent);
  if (common === undefined) return undefined;
  const commonDir = resolve(gitDir, common.trim());
  return basename(commonDir) === '.git' ? dirname(commonDir) : commonDir;
}
