// Resolves `exports` and `imports` as Node does. The libraries for this (resolve.exports, resolve-pkg-maps and
// oxc-resolver) each differ from Node on null targets, nested conditions or patterns. They also give only a
// path, while a finding has to name the conditions that led to it.
import { isObject } from '../../../core/json.js';
import type { Manifest } from './manifest.js';

/** How a consumer's code asks for a module. */
export type Way = 'import' | 'require';
export const WAYS: readonly Way[] = ['import', 'require'];

/** One leaf of a subpath's value in `exports` or `imports`. */
export interface Target {
  /** Null closes the subpath. Anything but that or a text is invalid. */
  value: unknown;
  /** The conditions that lead to it, outermost first. */
  conditions: string[];
}

const MOST_NESTING = 32;

/** The conditions that each runtime adds. An `older` Node, before 20.19 and 22.12, cannot `require` an ES module. */
const OWN_CONDITIONS = {
  current: ['module-sync'],
  older: [],
  bun: ['bun'],
  deno: ['deno', 'module-sync'],
} as const;
export type Resolver = keyof typeof OWN_CONDITIONS;

export function nodeConditions(way: Way, resolver: Resolver = 'current'): string[] {
  return [way, 'node', 'node-addons', 'default', ...OWN_CONDITIONS[resolver]];
}

/** `exports` by subpath, with its shorthands spelled out. Undefined when the package has no such map. */
export function subpathsOf({ exports }: Manifest): Map<string, unknown> | undefined {
  if (exports === undefined || exports === null) return undefined;
  const keys = isObject(exports) ? Object.keys(exports) : undefined;
  const bySubpath = keys !== undefined && (keys.length === 0 || keys.some((key) => key.startsWith('.')));
  return new Map(bySubpath ? Object.entries(exports) : [['.', exports]]);
}

export function privateImportsOf({ imports }: Manifest): Map<string, unknown> {
  return new Map(Object.entries(isObject(imports) ? imports : {}));
}

/** Every leaf, in the order in which a resolver considers them. */
export function targetsIn(value: unknown, conditions: string[] = [], depth = 0): Target[] {
  if (depth > MOST_NESTING) return [];
  if (Array.isArray(value)) {
    // A list falls back past an invalid item, but never past a valid one whose file is absent.
    const valid = value.filter((item) => typeof item !== 'string' || isValidTarget(item));
    return (valid.length > 0 ? valid : value).flatMap((item) => targetsIn(item, conditions, depth + 1));
  }
  if (!isObject(value)) return [{ value, conditions }];
  return Object.entries(value).flatMap(([key, inner]) => targetsIn(inner, [...conditions, key], depth + 1));
}

/** The leaf that a resolver with these conditions takes. */
export function chooseTarget(targets: readonly Target[], active: readonly string[]): Target | undefined {
  return targets.find(({ conditions }) => conditions.every((condition) => active.includes(condition)));
}

/** Node takes only a path that starts with `./` and stays among the package's own files. */
export function isValidTarget(value: unknown): value is string {
  if (typeof value !== 'string' || !value.startsWith('./')) return false;
  return !value
    .slice(2)
    .split(/[/\\]/)
    .some((name) => /^(\.\.?|node_modules)$/i.test(name));
}

/** The key that answers for a subpath, and what its `*` stands for. The most specific pattern wins. */
export function matchKey(map: ReadonlyMap<string, unknown>, subpath: string): [string, string] | undefined {
  if (map.has(subpath)) return [subpath, '*'];
  const matches = [...map.keys()].flatMap((key): [string, string][] => {
    const star = starIn(key, subpath);
    return star === undefined ? [] : [[key, star]];
  });
  return matches.sort(([a], [b]) => b.indexOf('*') - a.indexOf('*') || b.length - a.length)[0];
}

/** What `*` stands for if the text fits the pattern. Every `*` stands for the same. */
export function starIn(pattern: string, text: string): string | undefined {
  const [before = '', ...rest] = pattern.split('*');
  if (rest.length === 0 || !text.startsWith(before)) return undefined;
  const length = (text.length - pattern.length + rest.length) / rest.length;
  const star = text.slice(before.length, before.length + length);
  return length >= 1 && fillStar(pattern, star) === text ? star : undefined;
}

export function fillStar(pattern: string, star: string): string {
  return pattern.split('*').join(star);
}

/** The target for a subpath, with its `*` filled in; undefined when the map does not offer it. */
export function resolveSubpath(
  map: ReadonlyMap<string, unknown>,
  subpath: string,
  active: readonly string[],
): string | undefined {
  const [key, star] = matchKey(map, subpath) ?? [];
  if (key === undefined || star === undefined) return undefined;
  const value = chooseTarget(targetsIn(map.get(key)), active)?.value;
  return typeof value === 'string' ? fillStar(value, star) : undefined;
}
