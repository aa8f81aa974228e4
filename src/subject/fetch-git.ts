import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { FetchOptions } from '../core/ecosystem.js';
import { HarnessError, ProofError } from '../core/errors.js';
import { userEnvironment } from '../core/process/tool.js';
import { complaintOf } from './build-tools.js';
import { git, type GitOptions } from '../core/process/git.js';
import { type GitSpec, withoutCredentials } from './spec.js';

const FETCHED = 'refs/subject';
const SETTINGS = ['core.autocrlf=false', 'core.eol=lf', 'http.lowSpeedLimit=1', 'http.lowSpeedTime=30'];

/** Checks out one commit into a folder that is named after the repository. */
export async function fetchFromGit(
  spec: GitSpec,
  { work, signal }: FetchOptions,
): Promise<{ dir: string; isPublic: boolean }> {
  const name = /([\w-][\w.-]*?)(\/?\.git)?\/*$/.exec(spec.url)?.[1] ?? 'repository';
  if (/^https:\/\/[^@/]+\/[^?]*$/.test(spec.url)) {
    const dir = join(work, 'public', name);
    try {
      await checkOut(spec, { cwd: dir, env: withoutLogins(work), signal });
      return { dir, isPublic: true };
    } catch (error) {
      // The repository may be private, or the way to it may need the user's settings.
      if (!(error instanceof ProofError) || signal?.aborted) throw error;
    }
  }
  const dir = join(work, 'fetched', name);
  await checkOut(spec, { cwd: dir, signal });
  return { dir, isPublic: false };
}

/** No credential helper, no .netrc, and no `insteadOf` that could send the fetch elsewhere. */
function withoutLogins(home: string): NodeJS.ProcessEnv {
  const kept = Object.entries(userEnvironment()).filter(
    ([name]) => !/^(GIT_(?!SSL_CA|EXEC_PATH)|SSH_ASKPASS|NETRC|XDG_CONFIG_HOME)/.test(name),
  );
  return { ...Object.fromEntries(kept), HOME: home, GIT_CONFIG_NOSYSTEM: '1' };
}

async function checkOut({ url, ref }: GitSpec, options: GitOptions): Promise<void> {
  await mkdir(options.cwd, { recursive: true });
  const run = async (...args: string[]): Promise<void> => {
    const result = await git([...SETTINGS.flatMap((setting) => ['-c', setting]), ...args], options);
    if (!result.ok) throw failure({ kind: 'git', url, ref }, complaintOf(result));
  };
  // npm also takes ssh://user@host:path, which git knows without the scheme.
  const remote = url.replace(/^ssh:\/\/(?=[^/]+:(?!\d+\/))/, '');
  // A server gives out a commit by its full id only, so a short one needs the history.
  const isShortId = /^[\da-f]{7,39}$/.test(ref);
  await run('init', '--quiet', '--template=');
  if (isShortId) await run('fetch', '--quiet', '--tags', '--', remote, '+refs/heads/*:refs/remotes/*');
  else await run('fetch', '--quiet', '--depth=1', '--', remote, `+${ref}:${FETCHED}`);
  await run('checkout', '--quiet', '--detach', isShortId ? ref : FETCHED, '--');
}

function failure({ url, ref }: GitSpec, complaint: string): ProofError {
  const shown = withoutCredentials(url);
  if (/couldn't find remote ref|not our ref|invalid reference|invalid refspec/.test(complaint)) {
    const next = `\`git ls-remote ${shown}\` lists its branches and tags.`;
    return new ProofError('subject-not-found', `${shown} has no branch, tag or commit "${ref}"`, next);
  }
  return new HarnessError(
    `git could not fetch ${shown}:\n${complaint}`,
    'Check the address, the network and your login.',
  );
}
