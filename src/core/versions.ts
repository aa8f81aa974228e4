import parse from 'semver/functions/parse.js';

/** Whether one version comes before another. Where they have no order, any other version is taken for an earlier one. */
export function isEarlierVersion(one: string | null, other: string | null): boolean {
  if (one === null || one === other) return false;
  const [first, second] = [parse(one), parse(other)];
  return first && second ? first.compare(second) < 0 : true;
}
