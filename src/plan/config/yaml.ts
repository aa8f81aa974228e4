import type { Schemas } from '../../core/generated/types.js';
import { isObject } from '../../core/json.js';
import { readText } from '../../core/read-text.js';
import { validatorFor } from '../../core/validators.js';
import { explainFaults, faultsOf } from './schema-faults.js';
import { repair } from './schema-repairs.js';
import type { YamlFile } from './yaml-file.js';
import { parseSyntax } from './yaml-syntax.js';
import { descend, plainValue, resolveTree } from './yaml-tree.js';

/** Top-level keys that only hold anchors. */
const ANCHOR_HOLDER = /^(x-|\.)/;

/** Reads a file that a user wrote, and holds it to `schemas/NAME.schema.json`. */
export async function readYaml<Name extends keyof Schemas>(
  path: string,
  schemaName: Name,
  shownAs = path,
): Promise<YamlFile<Schemas[Name]>> {
  return validateYaml(parseYaml(await readText(path, shownAs), shownAs), schemaName);
}

/** Resolves anchors and merge keys. An empty file is an empty mapping. */
export function parseYaml(text: string, shownAs: string): YamlFile {
  const { root: syntax, source } = parseSyntax(text, shownAs);
  const root = resolveTree(syntax, source);
  const value = plainValue(root) ?? {};
  return {
    value: isObject(value)
      ? Object.fromEntries(Object.entries(value).filter(([key]) => !ANCHOR_HOLDER.test(key)))
      : value,
    shownAs,
    lineOf: (path) => source.lineAt(descend(root, path).offset),
    spellingOf: (path) => descend(root, path).spelling,
  };
}

/** Holds a parsed file to a schema. Where the writer's intent is plain, `file.value` is mended in place. */
export function validateYaml<Name extends keyof Schemas>(
  file: YamlFile,
  schemaName: Name,
): YamlFile<Schemas[Name]> {
  const validate = validatorFor(schemaName);
  const { value } = file;
  while (!validate(value)) {
    const faults = faultsOf(validate.errors ?? []);
    const repaired = faults.filter((fault) => repair(file, fault));
    if (repaired.length === 0) throw explainFaults(file, faults);
  }
  return { ...file, value };
}
