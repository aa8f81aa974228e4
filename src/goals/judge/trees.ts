// The trees that the judge measures and keeps: the working tree, and a commit in a checkout of its own.
import { existsSync } from 'node:fs';
import { readFile, symlink } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import type { Project } from '../../plan/config/project.js';
import { HarnessError, ProofError } from '../../core/errors.js';
import { findCheckout } from '../../core/folders.js';
import { withScratch } from '../../core/scratch.js';
import { git } from '../../core/process/git.js';
import { writeArchive } from '../../subject/write-archive.js';
import { type Snapshot, snapshotTree } from '../snapshot.js';

/** The contract is no part of the work: an edit to it is reported, and is never progress. */
const CONTRACT_FILES = ['goal.yaml', 'goal.yml'];
/** Installed tools, which are linked into a commit's checkout. Build output is not, as it came from other sources. */
const INSTALLED = ['node_modules', '.venv', 'venv'];

export function workingTree(project: Project, signal?: AbortSignal): Promise<Snapshot> {
  return snapshotTree(project, { leftOut: CONTRACT_FILES, signal });
}

/** The tree at `ref`, checked out below `scratch` unless the working tree is that already. */
export async function treeAt(
  project: Project,
  ref: string,
  scratch: string,
  signal?: AbortSignal,
): Promise<Snapshot> {
  const top = findCheckout(project.dir);
  const verify = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`];
  const commit = top && (await git(verify, { cwd: top, signal })).stdout.trim();
  if (!top || !commit) {
    const message = top
      ? `there is no commit "${ref}"`
      : `"${ref}" names no commit, since this is no git checkout`;
    throw new ProofError(
      'ref-unknown',
      message,
      'Name a branch, tag or commit, or none for the working tree.',
    );
  }
  const current = await workingTree(project, signal);
  if (current.release.commit === commit && !current.release.dirty) return current;

  const copy = join(scratch, basename(top));
  for (const args of [
    ['clone', '--quiet', '--shared', '--no-checkout', '--template=', '--', top, copy],
    ['-C', copy, 'checkout', '--quiet', '--detach', commit],
  ]) {
    const { ok, stderr } = await git(args, { cwd: scratch, signal });
    if (!ok)
      throw new HarnessError(
        `git could not check out ${ref}: ${stderr.trim()}`,
        'Check it out, and bless the working tree.',
      );
  }
  const dir = join(copy, relative(top, project.dir));
  if (!existsSync(dir)) {
    throw new ProofError(
      'ref-unknown',
      `${ref} has no folder ${relative(top, project.dir)}`,
      'Name a later commit.',
    );
  }
  const linked = await linkInstalled(project.dir, dir, top);
  return snapshotTree(project, { dir, leftOut: [...CONTRACT_FILES, ...linked], signal });
}

/** An archive of a tree that no commit holds. Take it before any command can change the files. */
export async function archiveOf(
  { release, dir, files }: Snapshot,
  signal?: AbortSignal,
): Promise<Buffer | undefined> {
  if (release.commit !== null && !release.dirty) return undefined;
  return withScratch(async (scratch) => {
    const path = join(scratch, 'blessed.tgz');
    await writeArchive(path, { mark: 'tree', root: 'blessed', dir, paths: [...files.keys()] }, signal);
    return readFile(path);
  });
}

/** Links the tools of `from` and its parents into the same places at `to`, and gives the names linked in `to` itself. */
async function linkInstalled(from: string, to: string, top: string): Promise<string[]> {
  if (from !== top) await linkInstalled(dirname(from), dirname(to), top);
  const names = INSTALLED.filter((name) => existsSync(join(from, name)) && !existsSync(join(to, name)));
  for (const name of names) await symlink(join(from, name), join(to, name), 'junction');
  return names;
}
