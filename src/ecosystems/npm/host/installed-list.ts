import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isObject, parseJsonObject } from '../../../core/json.js';

/** The file in node_modules in which npm lists what it installed. */
export const NPM_LIST = '.package-lock.json';

/** What npm's list says of each package, by its folder, such as `node_modules/greet`. */
export async function readNpmList(modules: string): Promise<Record<string, unknown>> {
  const text = await readFile(join(modules, NPM_LIST), 'utf8').catch(() => '');
  const { packages } = parseJsonObject(text) ?? {};
  return isObject(packages) ? packages : {};
}
