import { join } from 'node:path';
import type { Inspection } from '../../../core/inspection.js';
import { lineAt } from '../../../core/text.js';
import type { Place } from '../../../core/wording.js';
import { ships } from '../read/files.js';
import type { FileTree } from '../../../core/subject.js';
import { installScriptsOf, readManifestFile, type Manifest } from '../read/manifest.js';
import { finding } from './wording.js';

/** An npm package, as its inspectors see it. */
export interface Package {
  tree: FileTree;
  manifest: Manifest;
  /** An install script may write a file that did not ship. Whether it does is for the host layer to show. */
  buildsOnInstall: boolean;
  /** The line of package.json that holds these keys or values, each found after the one before. */
  placeOf: (...words: unknown[]) => Place;
}

/** Runs a check that needs a readable manifest. Without one nothing can be shown, so the check fails. */
export async function withPackage(
  tree: FileTree,
  inspect: (pkg: Package) => Inspection | Promise<Inspection>,
): Promise<Inspection> {
  const file = ships(tree, 'package.json') ? readManifestFile(join(tree.dir, 'package.json')) : undefined;
  if (!file || file.fault) {
    const { reason = 'it is not a file in the archive', line } = file?.fault ?? {};
    return {
      findings: [finding('manifest-unreadable', 'error', { reason }, { path: 'package.json', line })],
    };
  }
  const { data: manifest, text } = file;
  const buildsOnInstall = installScriptsOf(manifest).size > 0 || tree.files.has('binding.gyp');
  return inspect({ tree, manifest, buildsOnInstall, placeOf: (...words) => placeIn(text, words) });
}

/** Whether an install compiles this file. npm runs node-gyp for a binding.gyp, even with no install script. */
export function isBuiltByGyp({ tree }: Package, path: string): boolean {
  const folder = /^(.*?)\b(build|out)\/(Release|Debug)\//.exec(path)?.[1];
  return folder !== undefined && tree.files.has(`${folder}binding.gyp`);
}

function placeIn(text: string, words: readonly unknown[]): Place {
  let at = 0;
  for (const word of words) at = Math.max(at, text.indexOf(JSON.stringify(word), at));
  return { path: 'package.json', line: lineAt(text, at) };
}
