import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { fileSha256 } from '../core/digest.js';
import type { Ecosystem } from '../core/ecosystem.js';
import type { Subject } from '../core/subject.js';
import { markOf } from './archive-mark.js';
import { type Identity, identityOf } from './identity.js';
import type { ArchiveSource } from './read-archive.js';
import { treeId } from './tree-id.js';
import { unpackArchive } from './unpack.js';

/** Unpacks an archive as a subject. The result depends on the bytes alone, not on where they came from. */
export async function openArchive(
  source: ArchiveSource,
  work: string,
  ecosystems: readonly Ecosystem[],
): Promise<Subject> {
  const dir = join(await mkdtemp(join(work, 'unpacked-')), 'subject');
  const { root, files } = await unpackArchive(source, dir);
  const isPackedTree = markOf(source.path) === 'tree';
  const packagedBy = isPackedTree
    ? undefined
    : ecosystems.find(({ packaging }) => packaging?.isPackage(root, { dir, files }, source.shownAs));
  const declared = identityOf(dir, packagedBy ? [packagedBy] : ecosystems);
  const { name = root, version = null } = declared.name || isPackedTree ? declared : identityInName(root);
  return {
    release: { name, version, commit: null, dirty: null, source: 'archive', digest: treeId(files) },
    isNpmPackage: packagedBy?.name === 'npm',
    archive: source.path,
    archiveSha256: await fileSha256(source.path),
    dir,
    files,
    leftOut: [],
    tags: [],
    warnings: [],
  };
}

/** By custom a source archive's root is NAME-VERSION. */
function identityInName(root: string): Identity {
  const [, name, version] = /^(.+?)-v?(\d+\.\d.*)$/.exec(root) ?? [];
  return { name, version };
}
