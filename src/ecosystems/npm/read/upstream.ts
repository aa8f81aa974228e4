// Asks the user's own registries, as npm would and through npm's cache. No other program sees their credentials.
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import registryFetch from 'npm-registry-fetch';
import { messageOf } from '../../../core/errors.js';
import { isObject, textOf } from '../../../core/json.js';
import { remembered } from '../../../core/remember.js';
import { withoutCredentials } from '../../../subject/spec.js';
import type { Manifest } from './manifest.js';
import { type RegistrySettings, registrySettings } from './registry-settings.js';

/** What a registry says of a package: its versions' manifests, and the tags that point at them. */
export interface Listing {
  tags: Readonly<Record<string, unknown>>;
  versions: ReadonlyMap<string, Manifest>;
}

export interface Upstream {
  /** Undefined when the registry answers that it has no such package for this user. Any other failure rejects. */
  listing(name: string): Promise<Listing | undefined>;
  archive(name: string, address: string, integrity?: string): Promise<Buffer | undefined>;
}

const NOT_SERVED = new Set([401, 403, 404]);
const SHORT_FORM = 'application/vnd.npm.install-v1+json; q=1.0, application/json; q=0.8, */*';
const DEFAULT_HOST = new URL(registryFetch.pickRegistry('npm', {})).host;

interface UpstreamOptions {
  /** Default: the user's. */
  own?: RegistrySettings;
  /** These override `own`. */
  settings?: RegistrySettings;
  /** Take a refused login as a failure. */
  isStrict?: boolean;
}

export function upstreamOf(
  projectDir: string,
  signal?: AbortSignal,
  { own = registrySettings(projectDir), settings, isStrict }: UpstreamOptions = {},
): Upstream {
  const options = optionsOf({ ...own, ...settings });
  const listings = new Map<string, Promise<Listing | undefined>>();

  async function get(name: string, address: string, more: object): Promise<Buffer | undefined> {
    // The library's own time limit starts only once it is connected.
    const silence = new AbortController();
    const timer = setTimeout(() => silence.abort(), options.timeout);
    const stop = AbortSignal.any([silence.signal, ...(signal ? [signal] : [])]);
    try {
      const response = await registryFetch(address, { ...options, spec: name, signal: stop, ...more });
      clearTimeout(timer);
      return await response.buffer();
    } catch (error) {
      const { statusCode = 0 } = error as { statusCode?: number };
      if (isStrict ? statusCode === 404 : NOT_SERVED.has(statusCode)) return undefined;
      throw new Error(`${name}: ${withoutCredentials(messageOf(error))}`, { cause: error });
    } finally {
      clearTimeout(timer);
    }
  }

  async function list(name: string): Promise<Listing | undefined> {
    const bytes = await get(name, name.replace('/', '%2f'), {
      headers: { accept: SHORT_FORM },
      // A version may have been published since the cache took its copy.
      preferOnline: true,
    });
    const { versions, 'dist-tags': tags } = JSON.parse(bytes?.toString() || '{}') as Record<string, unknown>;
    if (!isObject(versions)) return undefined;
    const manifests = Object.entries(versions).filter((entry): entry is [string, Manifest] =>
      isObject(entry[1]),
    );
    return { tags: isObject(tags) ? tags : {}, versions: new Map(manifests) };
  }

  return {
    listing: (name) => remembered(listings, name, () => list(name)),
    archive(name, address, integrity) {
      // As npm does, for a mirror that hands on the default registry's addresses.
      const url = new URL(address);
      const registry = registryFetch.pickRegistry(name, options).replace(/\/$/, '');
      return get(name, url.host === DEFAULT_HOST ? registry + url.pathname : address, {
        preferOffline: true,
        integrity,
      });
    },
  };
}

/** The library takes registries and credentials as an .npmrc spells them, and the rest under names of its own. */
function optionsOf(settings: RegistrySettings): Record<string, unknown> & { timeout: number } {
  const text = (key: string): string | undefined =>
    textOf(settings[key])?.replace(/^(null|false)$/, '') || undefined;
  const cafile = text('cafile');
  return {
    ...settings,
    cache: join(text('cache') ?? join(homedir(), '.npm'), '_cacache'),
    offline: text('offline') === 'true',
    proxy: text('proxy'),
    httpsProxy: text('https-proxy'),
    noProxy: text('noproxy'),
    localAddress: text('local-address'),
    ca: cafile === undefined ? settings.ca : readFileSync(cafile, 'utf8'),
    strictSSL: settings['strict-ssl'] !== 'false',
    timeout: Number(text('fetch-timeout')) || 60_000,
    retry: { retries: Number(text('fetch-retries') ?? 1), minTimeout: 500, maxTimeout: 500 },
  };
}
