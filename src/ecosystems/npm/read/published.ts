// What a registry holds of one package, asked with the user's registry settings. It starts no program.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { HarnessError } from '../../../core/errors.js';
import { textsOf } from '../../../core/json.js';
import { remembered } from '../../../core/remember.js';
import type { Upstream } from './upstream.js';

export interface RegistryOptions {
  /** The folder whose registry settings count. */
  projectDir: string;
  /** That field of package.json, to ask the registry that the package publishes to. */
  publishConfig?: unknown;
  signal?: AbortSignal;
}

/** A registry that is silent for this long is given up on, with no second try. */
const SILENCE_MS = 5000;
/** Nothing here may read as a path or an address. */
const PACKAGE_NAME = /^(?:@[\w~][\w.~-]*\/[\w.~-]+|[A-Za-z\d][\w.~-]*)$/;

/** A download follows a listing, and need not ask for it again. */
const lastAsked = new WeakMap<RegistryOptions, Upstream>();

/** Every version, in no order; none if the package was never published. It throws if the registry does not say. */
export function publishedVersions(name: string, options: RegistryOptions): Promise<string[]> {
  lastAsked.delete(options);
  return ask(name, options, async (registry) => [
    ...((await registry.listing(name))?.versions.keys() ?? []),
  ]).then((versions) => versions ?? []);
}

/** Downloads a version into the folder `out`. Resolves to its archive, or to undefined if it is not there. */
export async function fetchPublished(
  name: string,
  version: string,
  out: string,
  options: RegistryOptions,
): Promise<string | undefined> {
  const bytes = await ask(name, options, async (registry) => {
    const dist = textsOf((await registry.listing(name))?.versions.get(version)?.dist);
    const address = dist.get('tarball');
    return address === undefined ? undefined : registry.archive(name, address, dist.get('integrity'));
  });
  if (bytes === undefined) return undefined;
  const path = join(out, `${name}-${version}.tgz`.replace(/^@/, '').replaceAll(/[\\/]/g, '-'));
  await writeFile(path, bytes);
  return path;
}

/** The settings of `publishConfig` that name a registry. As in npm, one for the package's scope comes first. */
export function publishRegistries(publishConfig: unknown): [key: string, url: string][] {
  return [...textsOf(publishConfig)].filter(([key]) => /^(?:@[^:]+:)?registry$/.test(key));
}

async function ask<T>(
  name: string,
  options: RegistryOptions,
  question: (registry: Upstream) => Promise<T>,
): Promise<T | undefined> {
  if (!PACKAGE_NAME.test(name)) return undefined;
  const { projectDir, publishConfig, signal } = options;
  const settings = {
    ...Object.fromEntries(publishRegistries(publishConfig)),
    'fetch-retries': '0',
    'fetch-timeout': String(SILENCE_MS),
  };
  try {
    const { upstreamOf } = await import('./upstream.js');
    const registry = remembered(lastAsked, options, () =>
      upstreamOf(projectDir, signal, { settings, isStrict: true }),
    );
    return await question(registry);
  } catch (error) {
    signal?.throwIfAborted();
    const code = textsOf({ ...((error as Error).cause as object) }).get('code');
    throw new HarnessError(
      `the registry did not answer for ${name}${code === undefined ? '' : ` (${code})`}`,
      'Check the network, and the registry and login that `npm config list` shows.',
      { cause: error },
    );
  }
}
