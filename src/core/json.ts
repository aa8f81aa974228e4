import { messageOf } from './errors.js';
import { lineAt } from './text.js';

/** The value of a JSON text, or undefined when it is none. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The object that a text holds as JSON; undefined for anything else. */
export function parseJsonObject(text: string): Record<string, unknown> | undefined {
  const value = parseJson(text);
  return isObject(value) ? value : undefined;
}

/** The object that a JSON file holds, or why it holds none and on which line. */
export function parseJsonFile(text: string): {
  data: Record<string, unknown>;
  fault?: { reason: string; line?: number };
} {
  try {
    const data: unknown = JSON.parse(text);
    return isObject(data) ? { data } : { data: {}, fault: { reason: 'it holds no object' } };
  } catch (error) {
    const message = messageOf(error);
    const position = /at position (\d+)/.exec(message)?.[1];
    // The parser's message may quote the file, which may hold a secret, so only its first words are kept.
    const reason =
      message.replace(/(?: in JSON)? at position[^]*|, (?:\.\.\.)?"[^]*|^"[^]*/, '') || 'it is not JSON';
    return { data: {}, fault: { reason, ...(position && { line: lineAt(text, Number(position)) }) } };
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A copy of a JSON value with `change` applied to every text in it. Keys stay as they are. */
export function mapTexts<Value>(value: Value, change: (text: string) => string): Value {
  if (typeof value === 'string') return change(value) as Value;
  if (Array.isArray(value)) return value.map((item: unknown) => mapTexts(item, change)) as Value;
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, mapTexts(item, change)]),
  ) as Value;
}

export function nestsDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((item) => nestsDeeperThan(item, depth - 1));
}

/** The entries of an object whose values are text, such as those of `dependencies` or `scripts`. */
export function textsOf(field: unknown): Map<string, string> {
  const entries = Object.entries(isObject(field) ? field : {});
  return new Map(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'));
}

export function textOf(field: unknown): string | undefined {
  return typeof field === 'string' ? field : undefined;
}

/** The texts of a field that takes one text or a list. */
export function textsIn(field: unknown): string[] {
  return [field].flat().filter((item) => typeof item === 'string');
}
