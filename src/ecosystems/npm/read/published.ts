// What a registry holds of one package, asked with the user's registry settings.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { HarnessError } from '../../../core/errors.js';
import { parseJson, textsIn, textsOf } from '../../../core/json.js';
import { askRegistry } from './ask-registry.js';

export interface RegistryOptions {
  /** The folder whose registry settings count. */
  projectDir: string;
  /** That field of package.json, to ask the registry that the package publishes to. */
  publishConfig?: unknown;
  signal?: AbortSignal;
}

/** A registry that is silent for this long is given up on, with no second try. */
const IMPATIENT = ['--fetch-retries=0', '--fetch-timeout=4000'];
/** Nothing here may read as an option, a path or an address to npm. */
const PACKAGE_NAME = /^(?:@[\w~][\w.~-]*\/[\w.~-]+|[A-Za-z\d][\w.~-]*)$/;
const NOT_THERE = /^(?:E404|ETARGET|ENOVERSIONS)$/;

/** Every version, in no order; none if the package was never published. It throws if the registry does not say. */
export async function publishedVersions(name: string, options: RegistryOptions): Promise<string[]> {
  if (!PACKAGE_NAME.test(name)) return [];
  const stdout = await ask(name, ['view', `${name}@*`, 'versions', '--json'], options);
  return textsIn([parseJson(stdout ?? '')].flat(2));
}

/** Downloads a version into the empty folder `out`. Resolves to its archive, or to undefined if it is not there. */
export async function fetchPublished(
  name: string,
  version: string,
  out: string,
  options: RegistryOptions,
): Promise<string | undefined> {
  const flags = ['--pack-destination', out, '--ignore-scripts', '--prefer-offline'];
  await ask(name, ['pack', `${name}@${version}`, ...flags], options);
  const [file] = await readdir(out);
  return file === undefined ? undefined : join(out, file);
}

async function ask(
  name: string,
  args: readonly string[],
  options: RegistryOptions,
): Promise<string | undefined> {
  const { ok, stdout, code } = await askRegistry(options, [
    ...args,
    ...IMPATIENT,
    ...registryFlags(name, options.publishConfig),
  ]);
  if (ok) return stdout;
  if (NOT_THERE.test(code ?? '')) return undefined;
  throw new HarnessError(
    `the registry did not answer for ${name}${code === undefined ? '' : ` (${code})`}`,
    'Check the network, and the registry and login that `npm config list` shows.',
  );
}

/** As in `npm publish`, a registry for the package's scope comes before the general one. */
export function registryFlags(name: string, publishConfig: unknown): string[] {
  return [...textsOf(publishConfig)]
    .filter(
      ([key, url]) =>
        ['registry', `${name.split('/')[0]}:registry`].includes(key) && /^https?:\/\//.test(url),
    )
    .map(([key, url]) => `--${key}=${url}`);
}
