// Reads JSON without assuming any shape, since a program's output may change between its versions.
import { parseJson } from './json.js';

/** The value of each line that is JSON. */
export function jsonLines(text: string): unknown[] {
  return text.split('\n').flatMap((line) => parseJson(line) ?? []);
}

export function valueAt(value: unknown, ...keys: string[]): unknown {
  return keys.reduce(
    (parent, key) => (isContainer(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined),
    value,
  );
}

export function textAt(value: unknown, ...keys: string[]): string {
  const found = valueAt(value, ...keys);
  return typeof found === 'string' ? found : '';
}

export function listAt(value: unknown, ...keys: string[]): unknown[] {
  const found = valueAt(value, ...keys);
  return Array.isArray(found) ? found : [];
}

export function objectAt(value: unknown, ...keys: string[]): Record<string, unknown> {
  const found = valueAt(value, ...keys);
  return isContainer(found) ? found : {};
}

/** Every string in a value, at any depth, in order. What stands under a key that `skipped` matches is left out. */
export function everyText(value: unknown, skipped?: RegExp): string[] {
  const texts: string[] = [];
  const pending = [value];
  while (pending.length > 0) {
    const next = pending.pop();
    if (typeof next === 'string') texts.push(next);
    else if (isContainer(next))
      for (const [key, child] of Object.entries(next).reverse()) if (!skipped?.test(key)) pending.push(child);
  }
  return texts;
}

function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}
