import { closest } from 'fastest-levenshtein';

const ALSO_CALLED = new Map([
  ['darwin', /^(mac|osx)/],
  ['win32', /^win/],
]);

/** The name among `names` that a mistyped one most likely meant. */
export function nearestName(name: string, names: readonly string[]): string {
  const typed = name.slice(0, 100).toLowerCase();
  return names.find((candidate) => ALSO_CALLED.get(candidate)?.test(typed)) ?? closest(typed, names);
}
