import { isObject } from '../core/json.js';

/** The first place where a JSON value lacks what was expected of it. */
export interface Mismatch {
  /** Such as `$.items[2].name`. */
  path: string;
  wanted: unknown;
  /** Undefined when the key is missing. */
  found: unknown;
}

/**
 * An object may have more keys than `wanted`, at any depth. An array has the same length and order,
 * so that `errors: []` means no errors. Anything else is equal, with no conversion between types.
 */
export function subsetMismatch(wanted: unknown, found: unknown, path = '$'): Mismatch | undefined {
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
