import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The folder of the installed package. This file runs from its dist/src/core/. */
export const PRODUCT_ROOT: string = fileURLToPath(new URL('../../../', import.meta.url));

export const VERSION: string = versionIn(join(PRODUCT_ROOT, 'package.json'));

/** The installed version of one of our dependencies, found without loading it. */
export function dependencyVersion(name: string): string {
  const folders = createRequire(import.meta.url).resolve.paths(name) ?? [];
  const manifest = folders
    .map((folder) => join(folder, name, 'package.json'))
    .find((path) => existsSync(path));
  return manifest ? versionIn(manifest) : 'not installed';
}

function versionIn(manifest: string): string {
  return (JSON.parse(readFileSync(manifest, 'utf8')) as { version: string }).version;
}
