// Most releases ask for the same dependencies as the one before. Then npm's install of one serves for both.
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { removeFolder } from '../../../core/remove.js';
import type { Subject } from '../../../core/subject.js';
import { copyFolder } from '../../../run/sandbox/copies.js';
import type { TrialFolder } from '../../../run/workspace/trial-folder.js';
import { ships } from '../read/files.js';
import { binsOf, installScriptsOf, readManifest } from '../read/manifest.js';
import type { SharedInstall } from './install.js';

const DECIDES_INSTALL = [
  'name',
  'dependencies',
  'optionalDependencies',
  'peerDependencies',
  'peerDependenciesMeta',
  'bin',
  'directories',
  'os',
  'cpu',
];

/** Whether npm would make the same node_modules for both, but for the package's own files. */
export function installsAlike(previous: Subject, current: Subject): boolean {
  const [before = {}, after = {}] = [readManifest(previous), readManifest(current)];
  const isPlain = ({ files }: Subject): boolean =>
    ![...files].some(
      ([path, { link }]) =>
        link !== undefined || /^(?:node_modules\/|npm-shrinkwrap\.json$|binding\.gyp$)/.test(path),
    );
  return (
    DECIDES_INSTALL.every((field) => isDeepStrictEqual(before[field], after[field])) &&
    installScriptsOf(before).size === 0 &&
    isPlain(previous) &&
    isPlain(current)
  );
}

/** Gives the trial folder a copy of another release's install, with its own release in that one's place. */
export function reuseInstall(trialFolder: TrialFolder, other: SharedInstall): SharedInstall | undefined {
  const { subject, companions } = trialFolder.context;
  const isNested = existsSync(join(other.modules, subject.release.name, 'node_modules'));
  if (other.failed || other.scripts || companions.length > 0 || isNested) return undefined;
  const modules = join(trialFolder.root, 'node_modules');
  const own = join(modules, subject.release.name);
  copyFolder(other.modules, modules);
  removeFolder(own);
  copyFolder(subject.dir, own);
  for (const path of binsOf(readManifest(subject) ?? {}, subject).values())
    if (ships(subject, path)) chmodSync(join(own, path), 0o755);
  trialFolder.useModules(modules);
  return { failed: false, observation: {}, modules };
}
