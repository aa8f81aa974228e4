import { count, withoutBom } from '../core/text.js';
import { type Clean, excerpt, shorten } from './excerpt.js';
import type { Expectation } from './expectation.js';
import { compileSchema } from './json-schema.js';
import { type Mismatch, subsetMismatch } from './json-subset.js';

export function expectJson(wanted: unknown, clean: Clean): Expectation {
  return onJson('json', `JSON that includes ${jsonExcerpt(wanted, clean)}`, (value) => {
    const mismatch = subsetMismatch(wanted, value);
    return mismatch && explain(mismatch, clean);
  });
}

export function expectSchema(schema: Record<string, unknown>, clean: Clean): Expectation {
  return onJson('schema', `JSON that meets the schema ${jsonExcerpt(schema, clean)}`, (value) => {
    const fault = compileSchema(schema)(value);
    return fault && shorten(clean(fault));
  });
}

function onJson(
  key: 'json' | 'schema',
  expected: string,
  faultIn: (value: unknown) => string | undefined,
): Expectation {
  return {
    key,
    expected,
    test({ raw, shown }) {
      const value = parse(raw);
      if (value === undefined)
        return { ok: false, observed: raw === '' ? 'nothing' : `not JSON: ${excerpt(shown)}` };
      const fault = faultIn(value);
      return { ok: fault === undefined, observed: fault ?? shorten(shown.trim().replaceAll(/\n\s*/g, ' ')) };
    },
  };
}

function parse(text: string): unknown {
  try {
    return JSON.parse(withoutBom(text));
  } catch {
    return undefined;
  }
}

function explain({ path, wanted, found }: Mismatch, clean: Clean): string {
  if (found === undefined) return `${path} is missing`;
  if (Array.isArray(wanted) && Array.isArray(found)) {
    return `${path} has ${count(found.length, 'item')}, not ${wanted.length}: ${jsonExcerpt(found, clean)}`;
  }
  return `${path} is ${jsonExcerpt(found, clean)}, not ${jsonExcerpt(wanted, clean)}`;
}

/** Strings are cleaned before they are escaped, which could hide a secret from `clean`. */
function jsonExcerpt(value: unknown, clean: Clean): string {
  try {
    return shorten(
      JSON.stringify(value, (_key, part: unknown) => (typeof part === 'string' ? clean(part) : part)),
    );
  } catch {
    return 'a value nested too deeply to show';
  }
}
