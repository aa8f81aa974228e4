import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { fileSha256 } from '../core/digest.js';
import { ProofError } from '../core/errors.js';
import { nestsDeeperThan } from '../core/json.js';
import { LIMITS } from '../core/limits.js';
import { fileTooLarge } from '../core/read-text.js';
import type { FileTree, Subject } from '../core/subject.js';
import { markOf } from './archive-mark.js';
import { type Identity, identityIn, identityOf } from './identity.js';
import { readManifest } from '../ecosystems/npm/read/manifest.js';
import type { ArchiveSource } from './read-archive.js';
import { treeId } from './tree-id.js';
import { unpackArchive } from './unpack.js';

/** All that the bytes alone say about a subject. It is the same wherever they came from. */
export async function openArchive(source: ArchiveSource, work: string): Promise<Subject> {
  const dir = join(await mkdtemp(join(work, 'unpacked-')), 'subject');
  const { root, files } = await unpackArchive(source, dir);
  const isPackedTree = markOf(source.path) === 'tree';
  const isNpmPackage = !isPackedTree && looksLikePackage(root, { dir, files });
  if (isNpmPackage) checkManifestLimits({ dir, files }, `package.json in ${source.shownAs}`);
  const declared = isNpmPackage ? identityIn(dir, 'package.json') : identityOf(dir);
  const { name = root, version = null } = declared.name || isPackedTree ? declared : identityInName(root);
  return {
    release: { name, version, commit: null, dirty: null, source: 'archive', digest: treeId(files) },
    isNpmPackage,
    archive: source.path,
    archiveSha256: await fileSha256(source.path),
    dir,
    files,
    leftOut: [],
    tags: [],
    warnings: [],
  };
}

/** Whether a manifest describes something to publish. One with neither name nor version only holds settings. */
export function isPublishable({ private: isPrivate, name, version }: Record<string, unknown>): boolean {
  return !isPrivate && (name !== undefined || version !== undefined);
}

/** A package.json that cannot be read counts, so that the Package layer reports it. */
function looksLikePackage(root: string, tree: FileTree): boolean {
  if (!tree.files.has('package.json')) return false;
  const manifest = readManifest(tree);
  return root === 'package' || manifest === undefined || isPublishable(manifest);
}

/** npm may well install a package past our limits, so it must not come out as a failed release. */
function checkManifestLimits(tree: FileTree, shownAs: string): void {
  if ((tree.files.get('package.json')?.size ?? 0) > LIMITS.inputFileBytes) throw fileTooLarge(shownAs);
  if (!nestsDeeperThan(readManifest(tree), LIMITS.nesting)) return;
  const message = `${shownAs} is nested deeper than the limit of ${LIMITS.nesting}`;
  throw new ProofError('file-invalid', message, 'Flatten it.');
}

/** By custom a source archive's root is NAME-VERSION. */
function identityInName(root: string): Identity {
  const [, name, version] = /^(.+?)-v?(\d+\.\d.*)$/.exec(root) ?? [];
  return { name, version };
}
