import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Observation } from '../../../core/observation.js';
import { removeFolder } from '../../../core/remove.js';
import type { Subject } from '../../../core/subject.js';
import { rememberedByOwner } from '../../../core/remember.js';
import { copyFile, copyFolder, linkFile } from '../../../run/sandbox/copies.js';
import type { TrialFolder } from '../../../run/workspace/trial-folder.js';
import { binsOf, readManifest } from '../read/manifest.js';

interface Removal {
  observation: Observation;
  /** The trial folder in which the installer ran. */
  ranIn: TrialFolder;
  /** Holds what the installer left of the project. */
  left: string;
}

const removals = rememberedByOwner<Promise<Removal>>();

/**
 * Takes the release out of the trial folder's copy of `project`. Two cases do that, so the installer runs for the
 * first, and the second gets a copy of what it left.
 */
export async function removeOnce(
  trialFolder: TrialFolder,
  project: string,
  remove: () => Promise<Observation>,
): Promise<Observation> {
  const { context, root } = trialFolder;
  const names = readdirSync(project);
  const { observation, ranIn, left } = await removals(context, project, async () => {
    const removal = {
      observation: await remove(),
      ranIn: trialFolder,
      left: mkdtempSync(join(context.scratch, 'removed-')),
    };
    copyFolder(root, removal.left, linkIfUnchanging, names);
    return removal;
  });
  if (ranIn !== trialFolder) {
    for (const name of names) removeFolder(join(root, name));
    copyFolder(left, root, linkIfUnchanging);
  }
  return observation;
}

/** Deletes the release and its commands from a node_modules, and leaves what was installed with it. */
export function deleteRelease(modules: string, subject: Subject): void {
  const commands = [...binsOf(readManifest(subject) ?? {}, subject).keys()].map((name) => `.bin/${name}`);
  for (const path of [...commands, subject.release.name])
    rmSync(join(modules, path), { force: true, recursive: true });
}

/** No package code runs in a lifecycle, and an installer rewrites only the project's own files, so the rest can be shared. */
export function linkIfUnchanging(source: string, target: string): void {
  const isOfPackage = /[/\\]node_modules[/\\][^.]/.test(target) && !target.endsWith('.json');
  (isOfPackage ? linkFile : copyFile)(source, target);
}
