import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../../plan/config/project.js';
import { digestOfJson } from '../../core/digest.js';
import { errnoOf } from '../../core/errors.js';
import { slashedPath } from '../../core/folders.js';
import type { CriterionSpec, Digest } from '../../core/generated/types.js';
import { expandGlob } from '../../core/glob.js';
import { remembered } from '../../core/remember.js';
import { digestOfFile } from '../../ledger/files.js';
import { scanProject } from '../snapshot.js';
import type { DigestOf } from './status.js';
import type { Criterion, Goal } from './state.js';

/** The digest of each criterion's inputs as they are now. Until a goal has a pass, nothing can be stale, and the tree is not read. */
export async function currentInputs(project: Project, { criteria }: Goal): Promise<DigestOf> {
  if (![...criteria.values()].some(({ assertion }) => assertion?.status === 'passed')) return () => '';
  const { digest } = await scanProject(project);
  const known = new Map<Criterion, Digest>();
  return (criterion) => {
    return remembered(known, criterion, () => digestInputs(project.dir, criterion.spec, digest));
  };
}

/**
 * The digest of the tree, or of a criterion's artifacts. Artifacts are read from disk, since git may ignore them.
 * If one matches nothing or cannot be read, the tree counts too, so that a typo cannot keep a pass fresh for ever.
 */
export function digestInputs(dir: string, { artifacts = [] }: CriterionSpec, tree: Digest): Digest {
  if (artifacts.length === 0) return tree;
  const found = artifacts.map((artifact) => orNone(() => filesOf(dir, artifact)));
  const states = found.flat().map((path) => orNone(() => fileState(dir, path)));
  const isWhole = [...found, ...states].every(({ length }) => length > 0);
  return digestOfJson({ states, tree: isWhole ? null : tree });
}

function fileState(dir: string, path: string): unknown[] {
  return [slashedPath(dir, path), digestOfFile(path) ?? null, (statSync(path).mode & 0o100) !== 0];
}

function orNone<Item>(read: () => Item[]): Item[] {
  try {
    return read();
  } catch (error) {
    if (errnoOf(error) === undefined) throw error;
    return [];
  }
}

/** A name such as `[id].tsx` is a glob only when no file has that name. */
function filesOf(dir: string, artifact: string): string[] {
  const path = join(dir, artifact);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return expandGlob(dir, artifact).files;
  return stats.isDirectory() ? expandGlob(path, '**').files : [path];
}
