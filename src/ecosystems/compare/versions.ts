import parse from 'semver/functions/parse.js';
import rcompare from 'semver/functions/rcompare.js';
import type { Bump } from '../../core/generated/types.js';
import type { Subject } from '../../core/subject.js';

/** What a repository keeps in its manifest when a tool writes the real version as it publishes. */
const PLACEHOLDER = /^0\.0\.0(?:$|[-+])|-(?:development|placeholder|semantic(?:ally)?-released?)$/i;

/** The version as semver writes it. Undefined for a placeholder, and for one that is not semver. */
export function realVersion(text: string | null | undefined): string | undefined {
  const version = parse(text, { loose: true })?.version;
  return version === undefined || PLACEHOLDER.test(version) ? undefined : version;
}

/** The version that a subject states or, for a tree that states none, that a git tag on its commit does. */
export function versionOf({ release, tags, isNpmPackage }: Subject): string | null {
  if (isNpmPackage || realVersion(release.version)) return release.version;
  return tags.map(realVersion).find(Boolean) ?? release.version;
}

export function isPrerelease(version: string): boolean {
  return Boolean(parse(version)?.prerelease.length);
}

/** The versions below `limit`, or all of them, highest first and prereleases aside. */
export function releasesBelow(versions: readonly string[], limit?: string): string[] {
  return versions
    .filter((version) => parse(version) !== null && !isPrerelease(version))
    .filter((version) => limit === undefined || rcompare(version, limit) > 0)
    .sort(rcompare);
}

/** `to`, if it is a real version above `from`. Empty when neither has a version, since no bump is to come then. */
export function bumpedTo(from: string | null, to: string | null): string | undefined {
  if (from === null && to === null) return '';
  const [before, after] = [parse(from, { loose: true }), realVersion(to)];
  return before && after !== undefined && before.compare(after) < 0 ? after : undefined;
}

/** What lets the step from one version to the next break things, if anything does. */
export function whyBreaksAreAllowed(from: string | null, to: string): string | undefined {
  const [before, after] = [parse(from, { loose: true }), parse(to)];
  if (!before || !after) return undefined;
  if (after.prerelease.length + before.prerelease.length > 0) return 'a prerelease promises nothing';
  if (after.major > before.major) return 'a new major version may break things';
  if (after.major > 0) return undefined;
  if (after.minor > before.minor) return 'below 1.0, a new minor version may break things';
  // The range that npm saves, ^0.0.3, admits no other version.
  return after.minor === 0 ? 'below 0.1, any new version may break things' : undefined;
}

/** Below 1.0 each kind of change needs one step less, and below 0.1 any step will do. */
export function bumpNeeded(from: string | null, changes: { breaks: boolean; adds: boolean }): Bump {
  const before = parse(from, { loose: true });
  const isEarly = before?.major === 0;
  if (isEarly && before.minor === 0) return 'patch';
  if (changes.breaks) return isEarly ? 'minor' : 'major';
  return changes.adds && !isEarly ? 'minor' : 'patch';
}
