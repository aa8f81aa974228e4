import type { Schemas } from '../../core/generated/types.js';
import { isObject } from '../../core/json.js';
import { readText } from '../../core/read-text.js';
import { validatorFor } from '../../core/validators.js';
import { explainFaults, faultsOf } from './schema-faults.js';
import { type Fault, schemaOf, wantsText } from './schema-messages.js';
import type { YamlFile } from './yaml-file.js';
import { parseSyntax } from './yaml-syntax.js';
import { descend, plainValue, resolveTree } from './yaml-tree.js';

/** Top-level keys that only hold anchors. */
const ANCHOR_HOLDER = /^(x-|\.)/;

/** Reads a file that a user wrote, and validates it against `schemas/NAME.schema.json`. */
export async function readYaml<Name extends keyof Schemas>(
  path: string,
  schemaName: Name,
  shownAs = path,
): Promise<YamlFile<Schemas[Name]>> {
  return validateYaml(parseYaml(await readText(path, shownAs), shownAs), schemaName);
}

/** Resolves anchors and merge keys. An empty file is an empty mapping. */
export function parseYaml(text: string, shownAs: string): YamlFile {
  const { root: syntax, source, cutValues } = parseSyntax(text, shownAs);
  const root = resolveTree(syntax, source);
  const value = plainValue(root) ?? {};
  return {
    value: isObject(value)
      ? Object.fromEntries(Object.entries(value).filter(([key]) => !ANCHOR_HOLDER.test(key)))
      : value,
    shownAs,
    cutValues,
    lineOf: (path) => source.lineAt(descend(root, path).offset),
    spellingOf: (path) => descend(root, path).spelling,
  };
}

/** Validates a parsed file. Harmless slips, such as `42` for the text "42", are corrected in `file.value`. */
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

/** Corrects a value in place where only one thing can have been meant. Returns whether it did. */
function repair(file: YamlFile, fault: Fault): boolean {
  const { path, error } = fault;
  const key = path.at(-1);
  if (key === undefined || fault.mismatches.length === 0) return false;
  const parent = path.slice(0, -1).reduce((value, step) => (value as never)[step], file.value) as object;

  if (error.data === null) {
    const harmless = isObject(parent) && (path.length === 1 || mayBeEmpty(fault));
    return harmless && Reflect.deleteProperty(parent, key);
  }
  // 42 and true read back as they were written; 1.10 and 007 do not.
  const spelling = file.spellingOf(path);
  return wantsText(fault) && spelling === JSON.stringify(error.data) && Reflect.set(parent, key, spelling);
}

/** `env:` with nothing below it means no more than leaving it out; an empty `stdout:` is a forgotten check. */
function mayBeEmpty({ mismatches }: Fault): boolean {
  return mismatches
    .map(schemaOf)
    .every(
      ({ type, minItems, minProperties }) =>
        (type === 'array' || type === 'object') && !minItems && !minProperties,
    );
}
