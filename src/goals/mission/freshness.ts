import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { findCheckout, isWithin } from '../../core/folders.js';
import type { Mission } from '../../core/generated/types.js';
import { git } from '../../core/process/git.js';

export interface Freshness {
  warnings: string[];
  /** Why freshness could not be told, if so. */
  unknown?: string;
}

/** A change to these does not age a design document. */
const NOT_SOURCE = ['*.md', 'docs', 'mission.yaml', 'mission.yml', '.mission'];

/** Finds the design documents that are missing, or older than the last change to the source. */
export async function checkFreshness({ design_refs = {} }: Mission, dir: string): Promise<Freshness> {
  const documents = Object.entries(design_refs);
  if (documents.length === 0) return { warnings: [], unknown: 'the mission has no design_refs' };
  const hasHistory =
    findCheckout(dir) !== undefined && (await ask(dir, 'rev-parse', '--verify', '--quiet', 'HEAD'));
  const source = [
    existsSync(join(dir, 'src')) ? 'src' : '.',
    ...NOT_SOURCE.map((path) => `:(exclude)${path}`),
  ];
  const warnings: string[] = [];
  for (const [key, path] of documents) {
    const absolute = resolve(dir, path);
    const missing = !isWithin(dir, absolute) || !existsSync(absolute);
    const fault = missing
      ? 'is missing from the project'
      : hasHistory && (await staleness(dir, path, source));
    if (fault) warnings.push(`design_refs.${key}: ${path} ${fault}`);
  }
  if (!hasHistory) return { warnings, unknown: 'there is no git history to date the documents by' };
  const shallow = (await ask(dir, 'rev-parse', '--is-shallow-repository')) === 'true';
  return {
    warnings,
    unknown: shallow ? 'a shallow clone has too little history to date the documents by' : undefined,
  };
}

/** Goes by ancestry, since dates can tie within a second and are rewritten by a rebase. */
async function staleness(dir: string, path: string, source: readonly string[]): Promise<string | undefined> {
  const document = `:(literal)${path}`;
  const edited = await ask(dir, 'status', '--porcelain', '--untracked-files=all', '--', document);
  if (edited) return undefined;
  const commit = await ask(dir, 'rev-list', '-1', 'HEAD', '--', document);
  if (!commit) return 'is ignored by git, so it cannot be dated';
  const later = await ask(dir, 'rev-list', '-1', '--abbrev-commit', `${commit}..HEAD`, '--', ...source);
  if (later) return `is stale: its last commit is older than the source's, ${later}`;
  const dirty = await ask(dir, 'status', '--porcelain', '--untracked-files=all', '--', ...source);
  return dirty ? 'is stale: its last commit is older than uncommitted changes to the source' : undefined;
}

async function ask(cwd: string, ...args: string[]): Promise<string> {
  return (await git(args, { cwd })).stdout.trim();
}
