import { escapeRegExp } from '../../src/core/text.js';

/**
 * For a pattern of `t.match`, `t.rejects` or `t.throws`, which take a string as a substring: makes each string in
 * `wanted` match only itself. A pattern that has no regular expression or phrase beside it suits `t.hasStrict`.
 */
export function exact(wanted) {
  if (typeof wanted === 'string') return new RegExp(`^${escapeRegExp(wanted)}$`);
  if (Array.isArray(wanted)) return wanted.map(exact);
  if (wanted?.constructor !== Object) return wanted;
  return Object.fromEntries(Object.entries(wanted).map(([key, value]) => [key, exact(value)]));
}
