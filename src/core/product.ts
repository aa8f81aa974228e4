import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The folder of the installed package. This file runs from its dist/src/core/. */
export const PRODUCT_ROOT: string = fileURLToPath(new URL('../../../', import.meta.url));

const OWN = manifestAt(join(PRODUCT_ROOT, 'package.json'));

export const VERSION: string = OWN.version;

/** The version of a library of ours, found without loading it. A bundled one is pinned among the devDependencies. */
export function dependencyVersion(name: string): string {
  const bundled = OWN.devDependencies?.[name];
  if (bundled !== undefined) return bundled;
  const folders = createRequire(import.meta.url).resolve.paths(name) ?? [];
  const manifest = folders
    .map((folder) => join(folder, name, 'package.json'))
    .find((path) => existsSync(path));
  return manifest ? manifestAt(manifest).version : 'not installed';
}

function manifestAt(path: string): { version: string; devDependencies?: Record<string, string> } {
  return JSON.parse(readFileSync(path, 'utf8')) as { version: string };
}
