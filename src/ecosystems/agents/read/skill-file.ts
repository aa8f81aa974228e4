import { isUtf8 } from 'node:buffer';
import { yamlLibrary } from '../../../core/yaml.js';
import { messageOf } from '../../../core/errors.js';
import { isObject } from '../../../core/json.js';
import { decodeText } from '../../../core/read-text.js';
import { lineAt } from '../../../core/text.js';
import { type CutDocument, cutFrontmatter } from './frontmatter.js';

export interface SkillFault {
  kind: NonNullable<CutDocument['fault']> | 'too-large' | 'bom' | 'not-utf8' | 'unquoted-colon' | 'yaml';
  line: number;
  detail?: string;
}

/** A SKILL.md, read as the most lenient host would read it. */
export interface SkillFile {
  /** Undefined when there is no frontmatter. Where the YAML is broken, its plain `key: value` lines. */
  fields?: Readonly<Record<string, unknown>>;
  /** The line of each key. */
  lines: ReadonlyMap<string, number>;
  /** What follows the frontmatter, with LF line endings. */
  body: string;
  /** The number of the body's first line. */
  bodyLine: number;
  faults: SkillFault[];
}

const KEY_LINE = /^([\w-]+):(?:[ \t]+(.*))?$/;
/** Far above any real frontmatter. The YAML parser's search for doubled keys is quadratic. */
const LONGEST_YAML = 64 * 1024;

/** `bytes` is undefined for a file that is too large to read. */
export function parseSkillFile(bytes: Buffer | undefined): SkillFile {
  if (bytes === undefined)
    return { lines: new Map(), body: '', bodyLine: 1, faults: [{ kind: 'too-large', line: 1 }] };
  const { yaml, body, bodyLine, fault } = cutFrontmatter(decodeText(bytes));
  const faults = encodingFaults(bytes);
  if (fault !== undefined) faults.push({ kind: fault, line: 1 });
  if (yaml === undefined) return { lines: new Map(), body, bodyLine, faults };

  const pairs = yaml.split('\n').flatMap((line, index) => {
    const [, key, value = ''] = KEY_LINE.exec(line) ?? [];
    return key === undefined ? [] : [{ key, value: value.trim(), line: index + 2 }];
  });
  const lines = new Map(pairs.map(({ key, line }) => [key, line]));
  const parsed = parseFields(yaml);
  if ('fields' in parsed) return { fields: parsed.fields, lines, body, bodyLine, faults };
  const fields = Object.fromEntries(
    pairs.map(({ key, value }) => [key, value.replaceAll(/^["']|["']$/g, '')]),
  );
  return { fields, lines, body, bodyLine, faults: [...faults, parsed] };
}

function encodingFaults(bytes: Buffer): SkillFault[] {
  if (!isUtf8(bytes) || bytes.subarray(0, 2).includes(0)) return [{ kind: 'not-utf8', line: 1 }];
  return bytes.toString('utf8', 0, 3) === '\ufeff' ? [{ kind: 'bom', line: 1 }] : [];
}

function parseFields(yaml: string): { fields: Record<string, unknown> } | SkillFault {
  if (yaml.length > LONGEST_YAML) return { kind: 'too-large', line: 1 };
  try {
    const document = yamlLibrary().parseDocument(yaml, { prettyErrors: false, logLevel: 'error' });
    const [error] = document.errors;
    if (error !== undefined) {
      const line = lineAt(yaml, error.pos[0]) + 1;
      const isColon = error.code === 'BLOCK_AS_IMPLICIT_KEY';
      return { kind: isColon ? 'unquoted-colon' : 'yaml', line, detail: error.message };
    }
    const fields: unknown = document.toJS() ?? {};
    return isObject(fields) ? { fields } : { kind: 'yaml', line: 2, detail: 'It is not a map of keys' };
  } catch (error) {
    return { kind: 'yaml', line: 2, detail: messageOf(error) };
  }
}
