import { isObject, parseJson } from '../core/json.js';
import { count, withoutBom } from '../core/text.js';
import { type Clean, excerpt, shorten } from './excerpt.js';
import type { Expectation } from './expectation.js';
import { compileSchema } from './json-schema.js';

/** The first place where a JSON value lacks what was expected of it. */
interface Mismatch {
  /** Such as `$.items[2].name`. */
  path: string;
  wanted: unknown;
  /** Undefined when the key is missing. */
  found: unknown;
}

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
      const value = parseJson(withoutBom(raw));
      if (value === undefined)
        return { ok: false, observed: raw === '' ? 'nothing' : `not JSON: ${excerpt(shown)}` };
      const fault = faultIn(value);
      return { ok: fault === undefined, observed: fault ?? shorten(shown.trim().replaceAll(/\n\s*/g, ' ')) };
    },
  };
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

/**
 * An object may have more keys than `wanted`, at any depth. An array has the same length and order,
 * so that `errors: []` means no errors. Anything else is equal, with no conversion between types.
 */
function subsetMismatch(wanted: unknown, found: unknown, path = '$'): Mismatch | undefined {
  if (Array.isArray(wanted)) {
    if (!Array.isArray(found) || found.length !== wanted.length) return { path, wanted, found };
    return firstOf(wanted.entries(), ([index, item]) =>
      subsetMismatch(item, found[index], `${path}[${index}]`),
    );
  }
  if (isObject(wanted)) {
    if (!isObject(found)) return { path, wanted, found };
    return firstOf(Object.entries(wanted), ([key, value]) =>
      subsetMismatch(value, Object.hasOwn(found, key) ? found[key] : undefined, `${path}${accessor(key)}`),
    );
  }
  return wanted === found ? undefined : { path, wanted, found };
}

function firstOf<T>(items: Iterable<T>, compare: (item: T) => Mismatch | undefined): Mismatch | undefined {
  for (const item of items) {
    const mismatch = compare(item);
    if (mismatch) return mismatch;
  }
  return undefined;
}

function accessor(key: string): string {
  return /^[A-Za-z_]\w*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
}
