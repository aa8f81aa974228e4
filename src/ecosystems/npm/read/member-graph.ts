// Which members of a workspace depend on which.
import satisfies from 'semver/functions/satisfies.js';
import { isObject, textsIn, textsOf } from '../../../core/json.js';
import type { Member } from '../../../core/workspace.js';
import type { Manifest } from './manifest.js';

/** Specifiers that stand for a folder or a setting of the workspace until the package is packed. */
const LOCAL = /^(workspace|catalog|file|link|portal):/;

/** What a user's installer fetches along with a package, as names and specifiers. */
export function installedWith(manifest: Manifest): Map<string, string> {
  const meta = manifest['peerDependenciesMeta'];
  const isOptional = (name: string): boolean =>
    isObject(meta) && isObject(meta[name]) && meta[name]['optional'] === true;
  const bundled = manifest['bundleDependencies'] ?? manifest['bundledDependencies'];
  const isBundled = (name: string): boolean => bundled === true || textsIn(bundled).includes(name);
  return new Map([
    ...[...textsOf(manifest['peerDependencies'])].filter(([name]) => !isOptional(name)),
    ...[...textsOf(manifest['dependencies'])].filter(([name]) => !isBundled(name)),
    ...textsOf(manifest['optionalDependencies']),
  ]);
}

/** Whether a dependency with this specifier can be met by that version of a package. */
export function accepts(specifier: string, version: string | null): boolean {
  return LOCAL.test(specifier) || satisfies(version ?? '', specifier, { loose: true });
}

/** The public members that an install of this package brings along, directly or through each other. Dependencies first. */
export function siblingsOf(manifest: Manifest, members: readonly Member[]): Member[] {
  const byName = new Map(members.filter(({ isPublic }) => isPublic).map((member) => [member.name, member]));
  const seen = new Set<unknown>([manifest['name']]);
  const below = (parent: Manifest): Member[] =>
    [...installedWith(parent)].flatMap(([name, specifier]) => {
      const member = byName.get(name);
      if (!member || seen.has(name) || !accepts(specifier, member.version)) return [];
      seen.add(name);
      return [...below(member.manifest), member];
    });
  return below(manifest);
}

/** Each member comes after those that it depends on, and, where that makes no cycle, after those that it is built with. */
export function inDependencyOrder(members: readonly Member[]): Member[] {
  // Of two with one name, the public one is meant.
  const byName = new Map(
    members
      .toSorted((a, b) => Number(a.isPublic) - Number(b.isPublic))
      .map((member) => [member.name, member]),
  );
  const named = (names: Iterable<string>): Member[] => [...names].flatMap((name) => byName.get(name) ?? []);
  const needs = new Map(members.map((member) => [member, named(installedWith(member.manifest).keys())]));
  function walk(from: Member, seen: Set<Member>): Member[] {
    if (seen.has(from)) return [];
    seen.add(from);
    return [...(needs.get(from) ?? []).flatMap((next) => walk(next, seen)), from];
  }

  for (const member of members) {
    const { devDependencies, peerDependencies } = member.manifest;
    for (const other of named([...textsOf(devDependencies).keys(), ...textsOf(peerDependencies).keys()])) {
      if (!walk(other, new Set()).includes(member)) needs.get(member)?.push(other);
    }
  }
  const seen = new Set<Member>();
  return members.flatMap((member) => walk(member, seen));
}
