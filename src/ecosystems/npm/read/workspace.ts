// Finds the workspaces of npm, pnpm, Yarn and Bun.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import picomatch from 'picomatch';
import { messageOf, ProofError } from '../../../core/errors.js';
import { isObject, textOf, textsIn } from '../../../core/json.js';
import { readText } from '../../../core/read-text.js';
import type { Member, Workspace } from '../../../core/workspace.js';
import { isPublishable } from './is-package.js';
import { manifestIn } from './manifest.js';

/** The workspace whose root is this folder. */
export async function workspaceAt(root: string): Promise<Workspace | undefined> {
  const patterns = await patternsAt(root);
  if (patterns.length === 0) return undefined;
  // pnpm lists its members with this library too. npm's own refuses two private ones with one name, which pnpm allows.
  const { glob } = await import('tinyglobby');
  const manifests = await glob(
    patterns.map(
      (pattern) =>
        `${pattern.replaceAll('\\', '/').replaceAll(/(?<=^!?)(\.?\/)+|\/+$/g, '') || '.'}/package.json`,
    ),
    { cwd: root, ignore: ['**/node_modules/**', '**/bower_components/**'], expandDirectories: false },
  );
  const dirs = manifests.map((path) => dirname(join(root, path))).sort();
  return dirs.length === 0 ? undefined : { root, members: dirs.map(memberAt) };
}

/** The workspace of which this folder is a member. */
export async function workspaceOf(dir: string): Promise<Workspace | undefined> {
  if (!existsSync(join(dir, 'package.json'))) return undefined;
  for (const root of foldersUpFrom(dir)) {
    const workspace = await workspaceAt(root);
    if (workspace?.members.some((member) => member.dir === dir)) return workspace;
  }
  return undefined;
}

/** The nearest workspace that this folder lies in. */
export async function workspaceAround(dir: string): Promise<Workspace | undefined> {
  for (const root of foldersUpFrom(dir)) {
    const workspace = await workspaceAt(root);
    if (workspace) return workspace;
  }
  return undefined;
}

export function memberAt(dir: string): Member {
  const manifest = manifestIn(dir);
  return {
    name: textOf(manifest?.name) ?? basename(dir),
    version: textOf(manifest?.version) ?? null,
    dir,
    // A broken manifest must not take its package off the list. Packing it reports the fault.
    isPublic: manifest === undefined || isPublishable(manifest),
    manifest: manifest ?? {},
  };
}

/** It ends at the top of a git checkout, unless that is `dir`, which may be a submodule. */
function* foldersUpFrom(dir: string): Generator<string> {
  for (let folder = dir; ; folder = dirname(folder)) {
    yield folder;
    if (dirname(folder) === folder || (folder !== dir && existsSync(join(folder, '.git')))) return;
  }
}

async function patternsAt(root: string): Promise<string[]> {
  const path = join(root, 'pnpm-workspace.yaml');
  if (existsSync(path)) {
    const { parse } = await import('yaml');
    const settings: unknown = await readText(path)
      .then(parse)
      .catch((error: unknown) => Promise.reject(invalid(path, error)));
    if (isObject(settings) && settings['packages']) return textsIn(settings['packages']);
  }
  const workspaces = manifestIn(root)?.['workspaces'];
  const patterns = textsIn(isObject(workspaces) ? workspaces['packages'] : workspaces);
  // For npm, a pattern that names an excluded folder again takes the exclusion back.
  return patterns.filter(
    (pattern, index) =>
      !/^!./.test(pattern) ||
      !patterns.slice(index + 1).some((later) => picomatch.isMatch(later, pattern.slice(1))),
  );
}

function invalid(path: string, cause: unknown): ProofError {
  const message = `${path} cannot be read: ${messageOf(cause).split('\n')[0]}`;
  return new ProofError('file-invalid', message, 'Correct it, so that `pnpm ls -r` works.', { cause });
}
