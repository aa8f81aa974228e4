import { ProofError } from '../../../core/errors.js';
import { nestsDeeperThan } from '../../../core/json.js';
import { LIMITS } from '../../../core/limits.js';
import { fileTooLarge } from '../../../core/read-text.js';
import type { FileTree } from '../../../core/subject.js';
import { type Manifest, readManifest } from './manifest.js';

/** Whether a manifest describes something to publish. One with neither name nor version only holds settings. */
export function isPublishable({ private: isPrivate, name, version }: Manifest): boolean {
  return !isPrivate && (name !== undefined || version !== undefined);
}

/** A package.json that cannot be read counts, so that the Package layer reports it. */
export function isPackage(root: string, tree: FileTree, archive: string): boolean {
  const file = tree.files.get('package.json');
  if (file === undefined) return false;
  const manifest = readManifest(tree);
  if (root !== 'package' && manifest !== undefined && !isPublishable(manifest)) return false;

  // npm may well install a package past our limits, so it must not come out as a failed release.
  const shownAs = `package.json in ${archive}`;
  if (file.size > LIMITS.inputFileBytes) throw fileTooLarge(shownAs);
  if (!nestsDeeperThan(manifest, LIMITS.nesting)) return true;
  const message = `${shownAs} is nested deeper than the limit of ${LIMITS.nesting}`;
  throw new ProofError('file-invalid', message, 'Flatten it.');
}
