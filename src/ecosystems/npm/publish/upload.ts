// Hands an archive to the user's own npm, which does the login. No token passes through here.
import { execa } from 'execa';
import { prerelease } from 'semver';
import { HarnessError, ProofError } from '../../../core/errors.js';
import { textsOf } from '../../../core/json.js';
import { runTool, userEnvironment } from '../../../core/process/tool.js';
import { releaseLabel, type Subject } from '../../../core/subject.js';
import { complaintOf, packageManagerEnvironment } from '../../../subject/build-tools.js';
import type { Manifest } from '../read/manifest.js';
import { npmFolder } from '../read/registry-settings.js';

/** A package, and all that decides where npm sends it. */
export interface Outgoing extends Pick<Subject, 'release' | 'files'> {
  /** Absent when the release is no npm package. */
  manifest?: Manifest;
  /** The folder whose .npmrc counts. */
  projectDir: string;
  /** What the user gave for npm, such as `--tag next`. */
  npmArgs: readonly string[];
  signal?: AbortSignal;
}

export type Upload = Outgoing & Pick<Subject, 'archive' | 'archiveSha256'>;

/** Throws for what npm would refuse only once its turn came. Resolves to whether npm is set to a dry run. */
export async function checkUpload(upload: Upload): Promise<{ isDryRun: boolean }> {
  const { release, manifest, npmArgs } = upload;
  const label = releaseLabel(release);
  if (!manifest || manifest['private']) {
    const message = `${label} is ${manifest ? 'private' : 'no npm package'}, so npm cannot publish it`;
    const next = 'Name a package whose package.json has a name and a version, and no "private".';
    throw new ProofError('publish-unfit', message, next);
  }
  const settings = await settingsOf(upload);
  const hasTag =
    settings.get('tag') !== 'latest' ||
    textsOf(manifest['publishConfig']).has('tag') ||
    npmArgs.some((arg) => /^--tag(=|$)/.test(arg));
  if (!hasTag && prerelease(release.version ?? '')) {
    const message = `${label} is a prerelease, and with no tag it would become what everyone installs`;
    throw new ProofError('publish-no-tag', message, 'Give it one: `proofledger publish -- --tag next`.');
  }
  return { isDryRun: settings.get('dry-run') === 'true' };
}

/** Resolves to whether npm reported success. npm writes to stderr, which leaves stdout to the answer. */
export async function sendArchive(upload: Upload): Promise<boolean> {
  const { archive, npmArgs, signal } = upload;
  const { failed } = await execa('npm', ['publish', archive, ...npmArgs], {
    cwd: folderOf(upload),
    env: packageManagerEnvironment(),
    extendEnv: false,
    stdio: ['inherit', 2, 2],
    reject: false,
    cancelSignal: signal,
  });
  signal?.throwIfAborted();
  return !failed;
}

/** npm is asked, since a flag, a variable or any of its files can hold them. */
async function settingsOf(upload: Upload): Promise<Map<string, string>> {
  const args = ['config', 'get', 'tag', 'dry-run', ...upload.npmArgs, '--no-workspaces', '--json=false'];
  const result = await runTool('npm', args, {
    cwd: folderOf(upload),
    env: userEnvironment(),
    signal: upload.signal,
  });
  const lines = [...result.stdout.matchAll(/^(tag|dry-run)=(.*?)\r?$/gm)];
  if (result.ok && lines.length === 2) return new Map(lines.map(([, key = '', value = '']) => [key, value]));
  const next = 'Check the arguments after `--`, and what `npm config list` shows.';
  throw new HarnessError(`npm did not tell its settings:\n${complaintOf(result)}`, next);
}

function folderOf({ projectDir, release }: Upload): string {
  return npmFolder(projectDir, release.name);
}
