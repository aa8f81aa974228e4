// npm puts the packages of `with`, and all that they bring, beside the release, where they would answer its
// undeclared imports. So they move to node_modules/.with/node_modules, where the release does not look.
// Cases resolve from that folder, which links to the rest.
import { existsSync, mkdirSync, readdirSync, readlinkSync, renameSync, rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { linkOrCopy } from '../../../core/links.js';
import { textsOf } from '../../../core/json.js';
import { isOptionalPeer } from '../read/audience.js';
import { packageOf } from '../read/files.js';
import { manifestIn } from '../read/manifest.js';

const FIELDS = ['dependencies', 'optionalDependencies', 'peerDependencies'];

/** The node_modules that a case resolves from: the release, and everything of `with`. */
export function modulesForCases(modules: string): string {
  const apart = apartIn(modules);
  return existsSync(apart) ? apart : modules;
}

/** Rearranges a flat node_modules so that, of `with`, the release sees only the named packages that it declares. */
export function setWithApart(modules: string, release: string, named: readonly string[]): void {
  if (named.length === 0) return;
  const apart = apartIn(modules);
  const { needed, uses } = walkDependencies(modules, release, named);
  for (const name of packagesIn(modules)) {
    const [here, there] = [join(modules, name), join(apart, name)];
    mkdirSync(dirname(there), { recursive: true });
    if (needed.has(here)) link(here, there);
    else renameSync(here, there);
  }
  for (const { user, name } of uses) {
    const folder = user === join(modules, release) ? modules : join(user, 'node_modules');
    link(join(apart, name), join(folder, name));
  }
  relinkCommands(modules, apart, named);
}

/** The folders that the release's own dependencies lead to, and where one of them asks for a named package. */
function walkDependencies(
  modules: string,
  release: string,
  named: readonly string[],
): { needed: Set<string>; uses: { user: string; name: string }[] } {
  const needed = new Set([join(modules, release)]);
  const uses: { user: string; name: string }[] = [];
  for (const user of needed) {
    const manifest = manifestIn(user) ?? {};
    const required = new Set(FIELDS.flatMap((field) => [...textsOf(manifest[field]).keys()]));
    for (const name of textsOf(manifest.peerDependencies).keys()) {
      if (isOptionalPeer(manifest, name) && !textsOf(manifest.dependencies).has(name)) required.delete(name);
    }
    for (const name of new Set([...required, ...named.filter((each) => isOptionalPeer(manifest, each))])) {
      const found = resolveFrom(user, name, dirname(modules));
      if (found === join(modules, name) && named.includes(name)) uses.push({ user, name });
      else if (found !== undefined) needed.add(found);
    }
  }
  return { needed, uses };
}

function resolveFrom(folder: string, name: string, project: string): string | undefined {
  const path = join(folder, 'node_modules', name);
  if (existsSync(path)) return path;
  return folder.length > project.length ? resolveFrom(dirname(folder), name, project) : undefined;
}

/** Cases get every command. The release keeps those of its own dependencies, and of the named packages. */
function relinkCommands(modules: string, apart: string, named: readonly string[]): void {
  const bin = join(modules, '.bin');
  const entries = existsSync(bin) ? readdirSync(bin, { withFileTypes: true }) : [];
  for (const { name } of entries.filter((entry) => entry.isSymbolicLink())) {
    const file = relative(modules, join(bin, readlinkSync(join(bin, name))));
    link(join(apart, file), join(apart, '.bin', name));
    if (existsSync(join(modules, file))) continue;
    rmSync(join(bin, name));
    if (named.includes(packageOf(file))) link(join(apart, file), join(bin, name));
  }
}

export function packagesIn(modules: string): string[] {
  return readdirSync(modules)
    .filter((name) => !name.startsWith('.'))
    .flatMap((name) =>
      name.startsWith('@') ? readdirSync(join(modules, name)).map((inner) => `${name}/${inner}`) : name,
    );
}

function apartIn(modules: string): string {
  return join(modules, '.with', 'node_modules');
}

/** Relative, so that it holds in a copy of the folder. */
function link(target: string, path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  linkOrCopy(relative(dirname(path), target), path);
}
