import { HarnessError } from '../core/errors.js';
import { findCheckout, slashedPath } from '../core/folders.js';
import { git } from '../core/process/git.js';

export interface GitState {
  commit: string | null;
  dirty: boolean | null;
  tags: string[];
  /** What git ignores, relative to the folder. A folder ends in a slash. */
  ignored: string[];
}

const NO_GIT: GitState = { commit: null, dirty: null, tags: [], ignored: [] };

/** What git tracks or would track below `dir`; a nested repository is one path. Undefined where git does not manage it. */
export async function gitPaths(dir: string, signal?: AbortSignal): Promise<string[] | undefined> {
  if (findCheckout(dir) === undefined) return undefined;
  const options = { cwd: dir, signal };
  const listing = await git(['ls-files', '-z', '--cached', '--others', '--exclude-standard'], options);
  if (!listing.ok) {
    if (listing.stderr.includes('not a git repository')) return undefined;
    throw new HarnessError(
      `git cannot list ${dir}: ${listing.stderr.trim()}`,
      'Make `git status` work there.',
    );
  }
  if (listing.stdout === '' && (await git(['check-ignore', '--quiet', '.'], options)).ok) return undefined;
  return [...new Set(listing.stdout.split('\0'))].filter((path) => path !== '');
}

/** The commit that a folder is at. `matters` picks the changed paths that make it dirty. */
export async function gitState(
  dir: string,
  matters: (changed: string[]) => string[],
  signal?: AbortSignal,
): Promise<GitState> {
  const checkout = findCheckout(dir);
  if (checkout === undefined) return NO_GIT;
  const flags = [
    '--porcelain=v2',
    '-z',
    '--branch',
    '--no-ahead-behind',
    '--no-renames',
    '--untracked-files=all',
  ];
  const options = { cwd: dir, signal };
  const status = await git(['status', ...flags, '--ignored=matching', '--', '.'], options).catch(
    unlessMissing,
  );
  const lines = status?.ok ? status.stdout.split('\0') : [];
  const commit = lines.map((line) => /^# branch\.oid ([\da-f]+)$/.exec(line)?.[1]).find(Boolean);
  const prefix = dir === checkout ? '' : `${slashedPath(checkout, dir)}/`;
  const isIgnored = lines.some((line) => line.startsWith('! ') && prefix.startsWith(line.slice(2)));
  if (commit === undefined || isIgnored) return NO_GIT;

  const ignored = lines.filter((line) => line.startsWith('! ')).map((line) => line.slice(2 + prefix.length));
  const changed = lines.flatMap((line) => /^(?:\?|1(?: \S+){7}|u(?: \S+){9}) (.*)$/s.exec(line)?.[1] ?? []);
  if (matters(changed.map((path) => path.slice(prefix.length))).length > 0)
    return { commit, dirty: true, tags: [], ignored };
  const tags = await git(['tag', '--no-column', '--points-at', commit], options);
  return { commit, dirty: false, tags: tags.stdout.split('\n').filter((tag) => tag !== ''), ignored };
}

/** A package can be packed where git is not installed; its commit is then unknown. */
function unlessMissing(error: unknown): undefined {
  if (error instanceof HarnessError) return undefined;
  throw error;
}
