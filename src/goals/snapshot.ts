import { basename } from 'node:path';
import { ECOSYSTEMS } from '../ecosystems/table.js';
import { loadCases, type ProjectCases } from '../plan/config/cases.js';
import { ownFilesOf } from '../plan/config/own-files.js';
import type { Project } from '../plan/config/project.js';
import { ProofError } from '../core/errors.js';
import type { Release } from '../core/generated/types.js';
import { gitState } from '../subject/git.js';
import { identityOf } from '../subject/identity.js';
import { separateOwnFiles } from '../subject/own-files.js';
import { scanWorkingTree, type WorkingTree } from '../subject/working-tree.js';

export interface SnapshotOptions {
  /** Another folder than the project's, such as a checkout of an earlier commit. */
  dir?: string;
  /** More files to leave out, relative to the folder. */
  leftOut?: readonly string[];
  signal?: AbortSignal;
}

/** A folder at one moment, as a tree subject. No archive is written. */
export interface Snapshot extends WorkingTree {
  dir: string;
  release: Release;
  /** What was to be left out, so that a later scan can be compared with this one. */
  ownFiles: string[];
}

export async function snapshotTree(project: Project, options: SnapshotOptions = {}): Promise<Snapshot> {
  const { dir = project.dir, signal } = options;
  const ownFiles = [...(await ownFilesIn(project)), ...(options.leftOut ?? [])];
  const tree = await scanWorkingTree(dir, { ownFiles, signal });
  const matters = (changed: string[]): string[] =>
    separateOwnFiles(dir, changed, [...ownFiles, ...tree.leftOut]).kept;
  const { commit, dirty } = await gitState(dir, matters, signal);
  const { name = basename(project.dir), version = null } = identityOf(dir, ECOSYSTEMS);
  return {
    ...tree,
    dir,
    ownFiles,
    release: { name, version, commit, dirty, source: 'folder', digest: tree.digest },
  };
}

/** The project's tree alone, for a caller that records nothing. */
export async function scanProject(project: Project): Promise<WorkingTree> {
  return scanWorkingTree(project.dir, { ownFiles: await ownFilesIn(project) });
}

async function ownFilesIn(project: Project): Promise<string[]> {
  return ownFilesOf(project, await loadCases(project).catch(noCases));
}

/** Work that is under way may hold a half-written case. Until the cases load, they count as part of the tree. */
function noCases(error: unknown): ProjectCases {
  if (error instanceof ProofError) return { families: [], paths: [], warnings: [] };
  throw error;
}
