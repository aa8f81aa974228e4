import { copyFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { ProofError } from '../core/errors.js';
import { shownPath } from '../core/folders.js';
import type { PackMethod } from '../core/generated/types.js';
import { expandGlob } from '../core/glob.js';
import type { Subject } from '../core/subject.js';
import { listSome } from '../core/text.js';
import { runTool } from '../core/process/tool.js';
import { identityOf } from './identity.js';
import { complaintOf } from '../ecosystems/npm/read/environment.js';
import type { Manifest } from '../ecosystems/npm/read/manifest.js';
import { isPublishable, openArchive } from './open-archive.js';
import { buildEnvironment, type PackOptions, packPackage } from '../ecosystems/npm/read/pack-package.js';
import { packWarnings } from '../ecosystems/npm/read/pack-warnings.js';
import { packageManagerOf, readProjectManifest } from '../ecosystems/npm/read/package-manager.js';
import { listWorkingTree, type TreeOptions } from './working-tree.js';
import { writeArchive } from './write-archive.js';

export interface FolderOptions extends PackOptions, TreeOptions {
  /** A build's `run` and `output` start in `from`, which is by default the folder. */
  pack?: 'npm' | 'tree' | Build;
  /** Pack even a private package as a package, since it is to be installed beside another. */
  toInstall?: boolean;
}

type Build = Exclude<PackMethod, string> & { from?: string };

export async function packFolder(dir: string, options: FolderOptions): Promise<Subject> {
  const { pack, work, signal, ownFiles } = options;
  if (typeof pack === 'object') return packByCommand(pack.from ?? dir, pack, options);
  const manifest = packageManifestOf(dir, options);
  if (!manifest) return packTree(dir, options);

  const path = await packPackage(dir, pack === 'npm' ? 'npm' : packageManagerOf(dir, manifest), options);
  const subject = await openArchive({ path, shownAs: `the package of ${dir}`, signal }, work);
  return { ...subject, warnings: packWarnings(dir, manifest, subject, ownFiles) };
}

/** The folder's package.json, when it is to be packed as a package and not as a tree. */
export function packageManifestOf(dir: string, { pack, toInstall }: FolderOptions): Manifest | undefined {
  const manifest = pack === 'tree' ? undefined : readProjectManifest(dir);
  if (pack === 'npm' && !manifest) {
    const next = 'Add one, or say "pack: tree".';
    throw new ProofError('pack-failed', `the config says "pack: npm", but ${dir} has no package.json`, next);
  }
  return manifest && (pack === 'npm' || toInstall || isPublishable(manifest)) ? manifest : undefined;
}

async function packTree(dir: string, options: FolderOptions): Promise<Subject> {
  const { work, signal } = options;
  const { found, leftOut } = await listWorkingTree(dir, options);
  // Where a manifest names the tree, two clones give the same archive whatever their folders are called.
  const root =
    identityOf(dir).name?.replaceAll(/^\W+|[^\w.-]+/g, (run, at) => (at === 0 ? '' : '-')) || basename(dir);
  const path = join(work, 'tree.tgz');
  await writeArchive(
    path,
    { mark: 'tree', root: root || 'tree', dir, paths: found.map((file) => file.path) },
    signal,
  );
  return { ...(await openArchive({ path, shownAs: `the tree of ${dir}`, signal }, work)), leftOut };
}

/** Copies first, so that what is judged cannot change under the run. */
export async function openCopy(
  archive: string,
  shownAs: string,
  { work, signal }: PackOptions,
): Promise<Subject> {
  const path = join(work, 'subject.tgz');
  await copyFile(archive, path);
  return openArchive({ path, shownAs, signal }, work);
}

async function packByCommand(dir: string, { run, output }: Build, options: PackOptions): Promise<Subject> {
  if (options.scripts) {
    const env = buildEnvironment(dir);
    const result = await runTool('bash', ['-eo', 'pipefail', '-c', run], {
      cwd: dir,
      env,
      signal: options.signal,
    });
    if (!result.ok) {
      const message = `the pack command \`${run}\` failed:\n${complaintOf(result)}`;
      throw new ProofError('pack-failed', message, `Make it work in ${dir}.`);
    }
  }
  const { files } = expandGlob(dir, output);
  const [archive] = files;
  if (archive !== undefined && files.length === 1) return openCopy(archive, shownPath(dir, archive), options);
  if (archive !== undefined) {
    const names = listSome(files.map((file) => shownPath(dir, file)));
    const next = 'Remove the old ones, or narrow the glob.';
    throw new ProofError('pack-failed', `pack.output "${output}" matches several files: ${names}`, next);
  }
  const next = options.scripts
    ? `Set it to the archive that \`${run}\` writes.`
    : 'Only `run` and `pack` build. Build first, or name the archive from `proofledger pack --out`.';
  throw new ProofError('pack-failed', `pack.output "${output}" matches no file`, next);
}
