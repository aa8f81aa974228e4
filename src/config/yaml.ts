import { LineCounter, parseDocument, type YAMLError } from 'yaml';
import type { Schemas } from '../core/generated/types.js';
import { LIMITS } from '../core/limits.js';
import { readText } from '../core/read-text.js';
import { validatorFor } from '../core/validators.js';
import { explainFaults, faultsOf } from './schema-faults.js';
import { repair } from './schema-repairs.js';
import { errorAtLine, isMapping, type YamlFile } from './yaml-file.js';
import { descend, plainValue, resolveTree } from './yaml-tree.js';

/** Top-level keys that only hold anchors. */
const ANCHOR_HOLDER = /^(x-|\.)/;

const QUOTE = 'Put the value in quotes, or in a block that starts with |.';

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
  const lines = new LineCounter();
  const lineAt = (offset: number): number => lines.linePos(offset).line;
  const refuse = (offset: number, message: string, next: string): never => {
    throw errorAtLine(shownAs, lineAt(offset), message, next);
  };
  // The library's own check of doubled keys is quadratic, and does not name the key.
  const document = parseDocument(text, { lineCounter: lines, prettyErrors: false, uniqueKeys: false });
  const fault = document.errors[0] ?? document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
  if (fault) refuse(fault.pos[0], ...explainSyntax(fault, text));

  const root = resolveTree(document.contents, { lineAt, refuse });
  const value = plainValue(root) ?? {};
  return {
    value: isMapping(value)
      ? Object.fromEntries(Object.entries(value).filter(([key]) => !ANCHOR_HOLDER.test(key)))
      : value,
    shownAs,
    lineOf: (path) => lineAt(descend(root, path).offset),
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

function explainSyntax({ code, message, pos }: YAMLError, text: string): [message: string, next: string] {
  const line = text.slice(text.lastIndexOf('\n', pos[0] - 1) + 1).split('\n', 1)[0] ?? '';
  if (code === 'TAB_AS_INDENT' || /^ *\t/.test(line))
    return ['a tab indents this line', 'Indent with spaces.'];
  switch (code) {
    case 'MULTIPLE_DOCS':
      return ['a second YAML document starts here', 'Remove the --- line, or move the rest to its own file.'];
    case 'RESOURCE_EXHAUSTION':
      return [`the nesting is deeper than the limit of ${LIMITS.nesting}`, 'Flatten it.'];
    case 'TAG_RESOLVE_FAILED':
      return ['YAML reads a value that starts with ! as a tag', QUOTE];
    case 'BLOCK_AS_IMPLICIT_KEY':
      return ['a value holds ": ", which YAML reads as another key', `${QUOTE} Or check the indentation.`];
    case 'BAD_DQ_ESCAPE':
      return [`not valid YAML: ${message}`, 'Use single quotes, in which a backslash is only a backslash.'];
    default:
      return [
        `not valid YAML: ${message}`,
        'Check the indentation, quotes and brackets here and just above.',
      ];
  }
}
