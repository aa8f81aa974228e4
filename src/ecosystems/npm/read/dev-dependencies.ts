// A replay has no project folder, so a plan stores what it takes to get the project's devDependencies again.
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import npa from 'npm-package-arg';
import satisfies from 'semver/functions/satisfies.js';
import type { FixtureFile } from '../../../core/generated/types.js';
import { textOf, textsOf } from '../../../core/json.js';
import type { Subject } from '../../../core/subject.js';
import { walkFiles } from '../../../core/walk.js';
import { readFiles, type Refuse } from '../../../plan/config/fixture.js';
import type { Project } from '../../../plan/config/project.js';
import { binsOf, type Manifest, manifestIn, readManifest } from './manifest.js';
import { accepts, installedWith } from './member-graph.js';

export interface DevPackages {
  /** Those of a registry, as they are declared. */
  dependencies: Record<string, string>;
  /** Of these, the versions that the project has installed. */
  versions: Record<string, string>;
  /** Those that no registry has, whole, below node_modules. */
  files: FixtureFile[];
}

interface Wanted {
  specifier: string;
  /** The folder of the package that asks for it. */
  from: string;
}

/** `texts` are the case and its files. A package that no registry has is stored only if one of them names it. */
export function devDependenciesOf(
  project: Project,
  subject: Subject,
  texts: readonly string[],
  refuse: Refuse,
): DevPackages {
  const released = readManifest(subject) ?? {};
  const own = manifestIn(project.dir) ?? released;
  const wanted = new Map<string, Wanted>();
  function want(specifiers: Iterable<[string, string]>, from: string): void {
    for (const [name, specifier] of specifiers) {
      const comesWithRelease = name === subject.release.name || textsOf(released.dependencies).has(name);
      if (!wanted.has(name) && !comesWithRelease) wanted.set(name, { specifier, from });
    }
  }
  want(textsOf(own.devDependencies), project.dir);
  const root = project.workspace?.root;
  if (root !== undefined) {
    const shared = manifestIn(root) ?? {};
    want([...textsOf(shared.devDependencies), ...textsOf(shared.dependencies)], root);
  }

  // Scripts, and a runner's settings in package.json, may name a package too.
  const mentions = [...texts, JSON.stringify({ ...own, devDependencies: undefined })];
  const found: DevPackages = { dependencies: {}, versions: {}, files: [] };
  // A Map's loop also visits what is added on the way.
  for (const [name, { specifier, from }] of wanted) {
    const installed = installedFolder(name, from);
    const member = project.workspace?.members.find(
      (each) => each.manifest['name'] === name && accepts(specifier, each.version),
    );
    if (!member && (isFromRegistry(name, specifier) || specifier.startsWith('catalog:'))) {
      found.dependencies[name] = specifier;
      const version = installed && exactSpecifier(name, specifier, manifestIn(installed) ?? {});
      if (version) found.versions[name] = version;
      continue;
    }
    const folder = member?.dir ?? linkedFolder(specifier, from) ?? installed;
    if (folder === undefined || installedWith(released).has(name)) continue;
    const manifest = manifestIn(folder) ?? {};
    const commands = binsOf(manifest, { dir: folder, files: new Map() });
    const isNamed = [name, ...commands.keys()].some((word) => mentions.some((text) => text.includes(word)));
    if (!isNamed && (from === project.dir || from === root)) continue;
    const refuseIt: Refuse = (why, next) => refuse(`needs the package ${name}, which ${why}`, next);
    found.files.push(...storedPackage(name, folder, commands, refuseIt));
    want(installedWith(manifest), folder);
  }
  return found;
}

/** Whether npm would ask a registry for it, and not read a folder or call another address. */
export function isFromRegistry(name: string, specifier: string): boolean {
  try {
    return Boolean(npa.resolve(name, specifier).registry);
  } catch {
    return false;
  }
}

function installedFolder(name: string, dir: string): string | undefined {
  const folder = join(dir, 'node_modules', name);
  if (existsSync(folder)) return folder;
  return dirname(dir) === dir ? undefined : installedFolder(name, dirname(dir));
}

function linkedFolder(specifier: string, from: string): string | undefined {
  const folder = resolve(from, specifier.replace(/^(?:file|link|portal|workspace):/, ''));
  return statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? folder : undefined;
}

/** Undefined when what is installed is out of date. */
function exactSpecifier(name: string, specifier: string, installed: Manifest): string | undefined {
  const [realName = name, version] = [textOf(installed.name), textOf(installed.version)];
  const range = specifier.startsWith('catalog:') ? '*' : specifier.replace(/^npm:.+@/, '');
  if (version === undefined || !satisfies(version, range, { includePrerelease: true })) return undefined;
  return realName === name ? version : `npm:${realName}@${version}`;
}

/** Hidden files, such as .env, stay out, since an export publishes the rest. */
function storedPackage(
  name: string,
  folder: string,
  commands: ReadonlyMap<string, string>,
  refuse: Refuse,
): FixtureFile[] {
  const isLeftOut = (entry: string): boolean => entry === 'node_modules' || entry.startsWith('.');
  const paths = [...walkFiles(folder, isLeftOut)].filter((path) => !isLeftOut(basename(path)));
  const programs = new Set(commands.values());
  return [
    ...readFiles(folder, paths, refuse).map((file) => ({
      ...file,
      ...(programs.has(file.path) && { executable: true }),
      path: `node_modules/${name}/${file.path}`,
    })),
    ...[...commands].map(([command, path]) => ({
      path: `node_modules/.bin/${command}`,
      link: `../${name}/${path}`,
    })),
  ];
}
