// A registry on loopback, from which an installer takes the release just as it would take a published one.
// So every installer gets the same packages, `with` included, and none needs the user's settings in a form of its own.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf } from '../../../../core/errors.js';
import { textsOf } from '../../../../core/json.js';
import { installScriptsOf, type Manifest } from '../../read/manifest.js';
import type { Catalog } from './catalog.js';
import type { Listing } from '../../read/upstream.js';

/** What an installer got from the registry. */
export interface Served {
  /** The packages whose archives it took. */
  packages: { name: string; version: string; hasInstallScript: boolean }[];
  /** The requests that the user's registry did not answer, which says nothing about the release. */
  faults: string[];
}

const REQUEST = /^((?:@[^/]+\/)?[^/@.][^/]*)(?:\/-\/(.+)\.tgz)?$/;
/** Installers hold back a version in its first days. That passes, so every version counts as old. */
const LONG_AGO = '2020-01-01T00:00:00.000Z';
/** The fields that an installer reads. The rest of a manifest can be most of its size. */
const FIELDS =
  /^(name|version|(optionalD|peerD|bundled?D|d)ependencies|peerDependenciesMeta|bin|directories|engines|os|cpu|libc|scripts|deprecated)$/;

/** Serves the catalog for as long as `use` runs. The address holds a secret, since private packages pass through it. */
export async function withRegistry<T>(
  catalog: Catalog,
  use: (address: string) => Promise<T>,
): Promise<[T, Served]> {
  const prefix = `/${randomBytes(16).toString('hex')}/`;
  const packages = new Map<string, Served['packages'][number]>();
  const faults: string[] = [];
  const server = createServer(({ url = '' }, response) => {
    answer(url).then(
      (body) => {
        const type = typeof body === 'string' ? 'application/json' : 'application/octet-stream';
        response.writeHead(body === undefined ? 404 : 200, { 'content-type': type }).end(body);
      },
      (error: unknown) => {
        faults.push(messageOf(error));
        // After a status in the 500s, some installers try again for minutes.
        response.writeHead(404).end();
      },
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`;

  async function answer(url: string): Promise<string | Buffer | undefined> {
    const path = url.startsWith(prefix) ? decodeURIComponent(url.slice(prefix.length)) : '';
    const [, name, file] = REQUEST.exec(path) ?? [];
    const listing = name === undefined ? undefined : await catalog.listing(name);
    if (name === undefined || listing === undefined) return undefined;
    if (file === undefined) return JSON.stringify(documentOf(name, listing, address));
    const version = file.slice(`${unscoped(name)}-`.length);
    const manifest = listing.versions.get(version);
    if (manifest === undefined) return undefined;
    packages.set(`${name}@${version}`, { name, version, hasInstallScript: hasInstallScript(manifest) });
    return catalog.archive(name, version);
  }

  try {
    return [await use(address), { packages: [...packages.values()], faults }];
  } finally {
    server.close();
    server.closeAllConnections();
  }
}

function documentOf(name: string, { tags, versions }: Listing, address: string): object {
  const entryOf = (version: string, manifest: Manifest): object => {
    const dist = textsOf(manifest.dist);
    const tarball = `${address}${name}/-/${unscoped(name)}-${version}.tgz`;
    return {
      ...Object.fromEntries(Object.entries(manifest).filter(([field]) => FIELDS.test(field))),
      hasInstallScript: hasInstallScript(manifest),
      dist: { tarball, integrity: dist.get('integrity'), shasum: dist.get('shasum') },
    };
  };
  return {
    name,
    'dist-tags': tags,
    modified: LONG_AGO,
    time: Object.fromEntries(['created', 'modified', ...versions.keys()].map((key) => [key, LONG_AGO])),
    versions: Object.fromEntries([...versions].map(([version, each]) => [version, entryOf(version, each)])),
  };
}

function hasInstallScript(manifest: Manifest): boolean {
  return manifest.hasInstallScript === true || installScriptsOf(manifest).size > 0;
}

function unscoped(name: string): string {
  return name.replace(/^@.*\//, '');
}
