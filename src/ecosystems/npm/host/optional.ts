// npm resolves optional dependencies for every platform, but drops one that it cannot resolve, and says nothing.
import type { Finding } from '../../../core/generated/types.js';
import { textsOf } from '../../../core/json.js';
import { inParallel } from '../../../core/parallel.js';
import { type Asker, askRegistry, causeOf, registryWorks } from '../read/ask-registry.js';
import type { Manifest } from '../read/manifest.js';
import { finding } from './wording.js';

export interface Dependency {
  name: string;
  specifier: string;
}

const ASKED_AT_ONCE = 4;
/** Paths, addresses and git repositories have one of these. A range, a tag and an `npm:` alias have none. */
const NOT_FROM_REGISTRY = /^(?!npm:).*[:/]|^\./;

/** The release's optional dependencies from a registry that are not among a lockfile's `packages`. */
export function leftOutOf(manifest: Manifest, packages: object): Dependency[] {
  const folders = ['node_modules', `node_modules/${String(manifest.name)}/node_modules`];
  return [...textsOf(manifest.optionalDependencies)]
    .filter(([name]) => !folders.some((folder) => `${folder}/${name}` in packages))
    .filter(([, specifier]) => !NOT_FROM_REGISTRY.test(specifier))
    .map(([name, specifier]) => ({ name, specifier }));
}

/** Asks the registry for each. Only its answer that it has no such version is a finding. */
export async function checkOptional(
  asker: Asker,
  dependencies: readonly Dependency[],
): Promise<{ unserved: Map<string, Finding>; untested: string[] }> {
  const doubts = new Map<Dependency, string | undefined>();
  const absent = new Set<Dependency>();
  await inParallel(dependencies, ASKED_AT_ONCE, async (dependency) => {
    const { name, specifier } = dependency;
    const wanted = specifier.startsWith('npm:')
      ? specifier.slice('npm:'.length)
      : `${name}@${specifier || '*'}`;
    const answer = await askRegistry(asker, ['view', '--', wanted, 'version']);
    if (answer.code === 'E404' || (answer.ok && answer.stdout.trim() === '')) absent.add(dependency);
    else doubts.set(dependency, causeOf(answer));
  });
  const isSure = absent.size > 0 && (await registryWorks(asker));
  const unserved = new Map<string, Finding>();
  const untested: string[] = [];
  for (const dependency of dependencies) {
    if (isSure && absent.has(dependency)) {
      const missing = finding('optional-not-published', 'error', dependency, { path: 'package.json' });
      unserved.set(dependency.name, { ...missing, transient: true });
    } else {
      const why = doubts.get(dependency);
      untested.push(
        `The optional dependency ${dependency.name}, which npm left out${why ? `: ${why}` : '.'}`,
      );
    }
  }
  return { unserved, untested };
}

/** A package that was never published can tell its platform only by its name. */
export function isForThisMachine(name: string): boolean {
  return name.includes(process.platform) && name.includes(process.arch);
}
