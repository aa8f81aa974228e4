import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import type { Ecosystem } from '../core/ecosystem.js';
import { isObject, parseJsonObject, textsOf } from '../core/json.js';
import { LIMITS } from '../core/limits.js';
import { decodeText } from '../core/read-text.js';
import { describePath } from './disk-file.js';

export interface Identity {
  name?: string;
  version?: string;
}

/** The name and the version go into every record, whose size is limited. */
const LONGEST = 256;

/** The first manifest with a name and a version identifies the folder; failing that, the first with a name. */
export function identityOf(dir: string, ecosystems: readonly Ecosystem[]): Identity {
  const found = ecosystems.flatMap(({ manifests = [] }) => manifests).map((path) => identityIn(dir, path));
  return found.find(({ name, version }) => name && version) ?? found.find(({ name }) => name) ?? {};
}

/** A broken manifest names nothing. Reporting it is the Package layer's job. */
function identityIn(dir: string, path: string): Identity {
  const file = describePath(dir, path);
  if (typeof file !== 'object' || file.link !== undefined || file.size > LIMITS.inputFileBytes) return {};
  const text = decodeText(readFileSync(join(dir, path)));
  const fields = path.endsWith('.toml') ? tomlFields(text) : textsOf(parseJsonObject(text));
  const field = (key: string): string | undefined => fields.get(key)?.slice(0, LONGEST) || undefined;
  return { name: field('name'), version: field('version') };
}

/** The strings of the table that describes the package, for Cargo, Python's standard and Poetry. */
function tomlFields(text: string): Map<string, string> {
  try {
    const { package: cargo, project, tool } = parseToml(text, { integersAsBigInt: 'asNeeded' });
    const tables = [cargo, project, isObject(tool) && tool['poetry']].map(textsOf);
    return tables.find((fields) => fields.has('name')) ?? new Map<string, string>();
  } catch {
    return new Map();
  }
}
