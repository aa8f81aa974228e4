import type { CaseSource, Command, Expect } from '../core/generated/types.js';

/** What can be expected of a case as a whole, whatever its type. */
const OF_THE_CASE = new Set(['files', 'workspace', 'then']);

/**
 * Adds a file's `always` to one of its cases. A key that the case does not have moves into its `expect`, where it also
 * replaces a default such as exit 0. The rest is returned as `always`, to be checked beside the case's own.
 */
export function withAlways(source: CaseSource, shared?: Expect): { source: CaseSource; always?: Expect } {
  if (!shared) return { source };
  const { then, files = {}, ...others } = shared;
  const expect: Expect = { ...source.expect };
  const always: Expect = {};
  for (const [key, value] of Object.entries(others)) {
    const isForEachRequest = Array.isArray(source.call) && !OF_THE_CASE.has(key);
    Object.assign(key in expect || isForEachRequest ? always : expect, { [key]: value });
  }
  for (const [path, wanted] of Object.entries(files)) {
    const own = expect.files?.[path];
    // A file's text is read only if the case's `expect` has a matcher for it.
    const [first, second] = typeof own === 'object' ? [own, wanted] : [wanted, own];
    expect.files = { ...expect.files, [path]: first };
    if (second !== undefined) always.files = { ...always.files, [path]: second };
  }
  // oxlint-disable-next-line unicorn/no-thenable -- a key of case files
  if (then) expect.then = [...commandsOf(expect.then), ...commandsOf(then)];
  return { source: { ...source, expect }, always: Object.keys(always).length > 0 ? always : undefined };
}

/** The commands of a key that takes one script or a list. */
export function commandsOf(written: string | Command[] = []): Command[] {
  return typeof written === 'string' ? [written] : written;
}
