// The previous release worked only on the versions that its dependencies allowed too, and those show once it is installed.
import type { Changes } from '../../../../core/changes.js';
import { isObject } from '../../../../core/json.js';
import { droppedEngines, hasDependencies } from '../../read/compare-manifest.js';
import type { Installed } from '../probe/inside.js';
import { readNpmList } from '../installed-list.js';

export async function compareEngines(previous: Installed, current: Installed): Promise<Partial<Changes>> {
  if (!hasDependencies(previous.manifest)) return {};
  const needs = await enginesOfDependencies(previous);
  return { breaks: droppedEngines(previous.manifest, current.manifest, current.subject, needs) };
}

/** Users can do without an optional package, and choose the version of a peer. */
async function enginesOfDependencies({ modules, subject, trialFolder }: Installed): Promise<unknown[]> {
  const own = [subject, ...trialFolder.context.companions].map(
    ({ release }) => `node_modules/${release.name}`,
  );
  return Object.entries(await readNpmList(modules)).flatMap(([path, entry]) =>
    isObject(entry) && !own.includes(path) && !entry.optional && !entry.peer ? [entry.engines] : [],
  );
}
