import { access, constants, link, mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { errnoOf, messageOf, ProofError, undefinedIfAbsent } from '../core/errors.js';
import { STATE_FOLDER } from '../core/folders.js';
import { syncFolder, tempPathIn, writeOnce } from '../core/write-once.js';

/** No append takes this long, so an older temp file was left by a writer that died. */
const STALE_MS = 60 * 60 * 1000;

/** Makes a ledger's folders, and finds out before any work is done whether an append can succeed. */
export async function prepareFolder(dir: string, isNew: boolean): Promise<void> {
  const tmp = join(dir, 'tmp');
  for (const name of ['records', 'evidence', 'tmp']) await mkdir(join(dir, name), { recursive: true });
  await tryHardLink(dir);
  await sweep(tmp);
  if (basename(dirname(dir)) === STATE_FOLDER) {
    for (const name of ['.gitignore', '.npmignore']) await ensureFile(join(dirname(dir), name), '*\n', tmp);
  }
  if (!isNew) return;
  // For those who commit a ledger: git must not change its line endings, and npm must not ship it.
  await ensureFile(join(dir, '.gitattributes'), '* -text\n', tmp);
  await ensureFile(join(dir, '.npmignore'), '*\n', tmp);
  await syncFolder(dirname(dir));
}

async function ensureFile(path: string, content: string, tmp: string): Promise<void> {
  if (!(await stat(path).catch(undefinedIfAbsent))) await writeOnce(path, content, { tmp });
}

async function tryHardLink(dir: string): Promise<void> {
  const [original, copy] = [tempPathIn(join(dir, 'tmp')), tempPathIn(join(dir, 'tmp'))];
  try {
    await writeFile(original, '\n');
    await link(original, copy);
    await access(join(dir, 'records'), constants.W_OK);
  } finally {
    await Promise.allSettled([rm(original, { force: true }), rm(copy, { force: true })]);
  }
}

async function sweep(tmp: string): Promise<void> {
  for (const name of await readdir(tmp)) {
    if (!/^[0-9a-f]{24}\.tmp$/.test(name)) continue;
    const stats = await stat(join(tmp, name)).catch(undefinedIfAbsent);
    if (stats && Date.now() - stats.mtimeMs > STALE_MS) await rm(join(tmp, name), { force: true });
  }
}

/** Runs a job that writes to a ledger, and explains a failure of the file system. */
export async function writingTo<T>(dir: string, job: () => Promise<T>): Promise<T> {
  try {
    return await job();
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    const errno = errnoOf(error) ?? '';
    const noLinks = error.syscall === 'link' && ['EPERM', 'ENOTSUP', 'ENOSYS', 'EXDEV'].includes(errno);
    const next = ['ENOSPC', 'EDQUOT'].includes(errno)
      ? 'Free some space and try again, or use --ledger DIR on another disk. The ledger is whole.'
      : 'Use --ledger DIR for a folder that you can write, on a file system with hard links.';
    const cause = noLinks ? 'its file system has no hard links' : messageOf(error);
    throw new ProofError('ledger-unwritable', `cannot write the ledger ${dir}: ${cause}`, next, {
      cause: error,
    });
  }
}
