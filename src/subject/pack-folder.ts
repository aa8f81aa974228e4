import { copyFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Ecosystem, PackOptions } from '../core/ecosystem.js';
import { ProofError } from '../core/errors.js';
import { shownPath } from '../core/folders.js';
import type { PackMethod } from '../core/generated/types.js';
import { expandGlob } from '../core/glob.js';
import type { Subject } from '../core/subject.js';
import { listSome } from '../core/text.js';
import { runTool } from '../core/process/tool.js';
import { buildEnvironment, complaintOf } from './build-tools.js';
import { identityOf } from './identity.js';
import { openArchive } from './open-archive.js';
import { listWorkingTree, type TreeOptions } from './working-tree.js';
import { writeArchive } from './write-archive.js';

export interface FolderOptions extends Omit<PackOptions, 'isAskedFor'>, TreeOptions {
  ecosystems: readonly Ecosystem[];
  /** The config's `pack`. A build's `run` and `output` start in `from`, which is by default the folder. */
  pack?: Extract<PackMethod, string> | Build;
}

type Build = Exclude<PackMethod, string> & { from?: string };

/** Packs a folder with the user's own command, else as the package that it is, else as a tree. */
export async function packFolder(dir: string, options: FolderOptions): Promise<Subject> {
  const { ecosystems, pack, work, signal } = options;
  if (typeof pack === 'object')
    return { ...(await packByCommand(pack.from ?? dir, pack, options)), isBuilt: true };
  for (const { name, packaging } of ecosystems.filter((each) => pack === undefined || pack === each.name)) {
    const packed = await packaging?.pack(dir, { ...options, isAskedFor: pack === name });
    if (!packed) continue;
    const source = { path: packed.archive, shownAs: `the package of ${dir}`, signal };
    const subject = await openArchive(source, work, ecosystems);
    return { ...subject, isBuilt: packed.isBuilt, warnings: packed.warnings(subject) };
  }
  return packTree(dir, options);
}

async function packTree(dir: string, options: FolderOptions): Promise<Subject> {
  const { ecosystems, work, signal } = options;
  const { found, leftOut } = await listWorkingTree(dir, options);
  // Where a manifest names the tree, two clones give the same archive whatever their folders are called.
  const root =
    identityOf(dir, ecosystems).name?.replaceAll(/^\W+|[^\w.-]+/g, (run, at) => (at === 0 ? '' : '-')) ||
    basename(dir);
  const path = join(work, 'tree.tgz');
  await writeArchive(
    path,
    { mark: 'tree', root: root || 'tree', dir, paths: found.map((file) => file.path) },
    signal,
  );
  return {
    ...(await openArchive({ path, shownAs: `the tree of ${dir}`, signal }, work, ecosystems)),
    leftOut,
  };
}

/** Copies first, so that the archive cannot change while the run reads it. */
export async function openCopy(
  archive: string,
  shownAs: string,
  { ecosystems, work, signal }: FolderOptions,
): Promise<Subject> {
  const path = join(work, 'subject.tgz');
  await copyFile(archive, path);
  return openArchive({ path, shownAs, signal }, work, ecosystems);
}

async function packByCommand(dir: string, { run, output }: Build, options: FolderOptions): Promise<Subject> {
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
