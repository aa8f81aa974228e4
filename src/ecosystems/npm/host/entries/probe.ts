import { posix } from 'node:path';
import type { Observation } from '../../../../core/observation.js';
import { entriesOf, type Entry } from '../../read/entries.js';
import { isScript, ships } from '../../read/files.js';
import { binsOf } from '../../read/manifest.js';
import { whyMainIsUnused } from '../../read/main.js';
import { hasCondition } from '../../read/runtimes.js';
import type { TrialFolder } from '../../../../run/workspace/trial-folder.js';
import { assessEntry } from './assess.js';
import { loadEntries } from './load.js';
import { resolverOf } from '../probe/engines.js';
import { installedIn, specifierOf, type Installed } from '../probe/inside.js';
import { observationOf } from '../probe/observation.js';

/** A pattern can stand for thousands of like files, such as icons or locales. */
const MOST_OF_A_PATTERN = 20;

/** Bun and Deno compile these as they load them. */
const TYPESCRIPT = /(?<!\.d)\.([cm]?ts|[jt]sx)$/;

/** `host/entries`: each entry loads by `import` and `require`, where it offers them. */
export async function probeEntries(trialFolder: TrialFolder, modules: string): Promise<Observation> {
  const installed = installedIn(trialFolder, modules);
  const offered = entriesOf(installed.manifest, installed.subject, resolverOf(installed));
  const skipped = offered.flatMap((entry) => {
    const skipReason = whyNotLoaded(installed, entry);
    return skipReason === undefined ? [] : [{ entry, assessment: { skipReason } }];
  });
  const loadable = offered.filter(
    (entry) =>
      whyNotLoaded(installed, entry) === undefined && !isJsonImport(entry) && !isRequireOfTypeScript(entry),
  );
  const chosen = sample(loadable);
  const loads = await loadEntries(installed, chosen);
  const tried = loads.map((load) => ({ entry: load.entry, assessment: assessEntry(installed, load) }));

  const runtime = installed.runtime.name;
  return observationOf(installed, {
    command: 'import and require each entry from a new project',
    attempts: [...tried, ...skipped].map(({ entry, assessment }) => ({
      name: specifierOf(installed, entry.subpath),
      label: `${entry.way} ${specifierOf(installed, entry.subpath)}`,
      isForRuntime:
        entry.conditions.includes(runtime) ||
        (entry.rank === 'root' && hasCondition(installed.subject, runtime)),
      ...assessment,
    })),
    untested: [
      ...(offered.length === 0 ? ['Loading: the package offers Node no entry.'] : []),
      ...(chosen.length < loadable.length
        ? [`All but ${MOST_OF_A_PATTERN} of the files behind each export pattern.`]
        : []),
    ],
  });
}

function whyNotLoaded({ manifest, subject, runtime }: Installed, { path, rank }: Entry): string | undefined {
  if (
    rank === 'root' &&
    !ships(subject, path) &&
    manifest.exports === undefined &&
    whyMainIsUnused(manifest, subject)
  ) {
    return '"main" names no file';
  }
  if ([...binsOf(manifest, subject).values()].includes(path)) return 'loading it would run a command';
  const isCode = isScript(path) || /^\.(json|node)$/.test(posix.extname(path));
  if (runtime.name !== 'node' && TYPESCRIPT.test(path)) return undefined;
  return isCode ? undefined : 'it is not JavaScript';
}

/** An import of JSON needs an attribute whose spelling varies by version; `require` shows that the file loads. */
function isJsonImport({ way, path }: Entry): boolean {
  return way === 'import' && path.endsWith('.json');
}

/** TypeScript is written as ES modules, so it offers no `require` unless it says so. */
function isRequireOfTypeScript({ way, path, conditions }: Entry): boolean {
  return way === 'require' && !conditions.includes(way) && TYPESCRIPT.test(path);
}

function sample(entries: readonly Entry[]): Entry[] {
  const taken = new Map<string, number>();
  return entries.filter(({ pattern, way }) => {
    if (pattern === undefined) return true;
    const number = (taken.get(way + pattern) ?? 0) + 1;
    taken.set(way + pattern, number);
    return number <= MOST_OF_A_PATTERN;
  });
}
