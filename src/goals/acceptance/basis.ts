import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../../plan/config/project.js';
import { digestOfJson } from '../../core/digest.js';
import { errnoOf } from '../../core/errors.js';
import { slashedPath } from '../../core/folders.js';
import type { CriterionSpec, Digest } from '../../core/generated/types.js';
import { expandGlob } from '../../core/glob.js';
import { digestOfFile } from '../../ledger/files.js';
import { scanProject } from '../snapshot.js';
import type { BasisOf } from './standing.js';
import type { Criterion, Goal } from './state.js';

/** What each criterion rests on by now. Until a goal has a pass, nothing can be stale, and the tree is not read. */
export async function lookAt(project: Project, { criteria }: Goal): Promise<BasisOf> {
  if (![...criteria.values()].some(({ word }) => word?.status === 'passed')) return () => '';
  const { digest } = await scanProject(project);
  const known = new Map<Criterion, Digest>();
  return (criterion) => {
    const basis = known.get(criterion) ?? basisIn(project.dir, criterion.spec, digest);
    known.set(criterion, basis);
    return basis;
  };
}

/**
 * The digest of the tree, or of a criterion's artifacts. Those are read from disk, since git may ignore them. One
 * that matches nothing or cannot be read may be mistyped, and must not keep a pass fresh: then the tree counts too.
 */
export function basisIn(dir: string, { artifacts = [] }: CriterionSpec, tree: Digest): Digest {
  if (artifacts.length === 0) return tree;
  const found = artifacts.map((artifact) => orNone(() => filesOf(dir, artifact)));
  const states = found.flat().map((path) => orNone(() => stateOf(dir, path)));
  const isWhole = [...found, ...states].every(({ length }) => length > 0);
  return digestOfJson({ states, tree: isWhole ? null : tree });
}

function stateOf(dir: string, path: string): unknown[] {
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

/** A name such as `[id].tsx` is a path before it is a glob. */
function filesOf(dir: string, artifact: string): string[] {
  const path = join(dir, artifact);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return expandGlob(dir, artifact).files;
  return stats.isDirectory() ? expandGlob(path, '**').files : [path];
}
