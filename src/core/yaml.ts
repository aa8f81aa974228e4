import { createRequire } from 'node:module';
import type * as Yaml from 'yaml';

/** Loaded on first use: it is 70 modules, and a run with no config reads no YAML. */
export function yamlLibrary(): typeof Yaml {
  return createRequire(import.meta.url)('yaml') as typeof Yaml;
}
