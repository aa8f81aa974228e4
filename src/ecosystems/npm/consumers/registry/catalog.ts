import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import semver from 'semver';
import type { RunContext } from '../../../../core/host.js';
import { textsOf } from '../../../../core/json.js';
import type { Subject } from '../../../../core/subject.js';
import { remembered } from '../../../../core/remember.js';
import { hasDependencies } from '../../read/audience.js';
import { binsOf, installScriptsOf, type Manifest, readManifest } from '../../read/manifest.js';
import { type Listing, upstreamOf } from '../../read/upstream.js';

/** The user's registries as they will be once the release, and everything of `with`, is published. */
export interface Catalog {
  listing(name: string): Promise<Listing | undefined>;
  archive(name: string, version: string): Promise<Buffer | undefined>;
}

const catalogs = new WeakMap<RunContext, Catalog>();

/** All installers of a run share one, so each package is asked for once. */
export function catalogOf(context: RunContext): Catalog {
  return remembered(catalogs, context, () => openCatalog(context));
}

/** The version under which a subject is offered. A private package may have none. */
export function versionOf({ release }: Subject): string {
  return semver.valid(release.version, { loose: true }) ?? '0.0.0';
}

function openCatalog({ subject, companions, projectDir, signal }: RunContext): Catalog {
  const upstream = upstreamOf(projectDir, signal);
  const own = new Map([subject, ...companions].map((each) => [each.release.name, each]));
  const isSelfContained = [...own.values()].every((each) => !hasDependencies(readManifest(each) ?? {}));

  async function listing(name: string): Promise<Listing | undefined> {
    const local = own.get(name);
    if (!local) return upstream.listing(name);
    // A dependency may ask for another version of it. None is offered that would win where this one fits.
    const version = versionOf(local);
    const published = isSelfContained ? undefined : await upstream.listing(name).catch(() => undefined);
    const others = [...(published?.versions ?? [])].filter(
      ([other]) => semver.valid(other) !== null && !semver.satisfies(other, `^${version}`),
    );
    return { tags: { latest: version }, versions: new Map([...others, [version, asPublished(local)]]) };
  }

  return {
    listing,
    async archive(name, version) {
      const local = own.get(name);
      if (local && versionOf(local) === version) return readFileSync(local.archive);
      const address = textsOf((await upstream.listing(name))?.versions.get(version)?.dist).get('tarball');
      return address === undefined ? undefined : upstream.archive(name, address);
    },
  };
}

/** The manifest with what `npm publish` and the registry add to it. */
function asPublished(subject: Subject): Manifest {
  const manifest = readManifest(subject) ?? {};
  const scripts = installScriptsOf(manifest);
  const compiles = subject.files.has('binding.gyp') && manifest.gypfile !== false;
  if (compiles && !scripts.has('install') && !scripts.has('preinstall'))
    scripts.set('install', 'node-gyp rebuild');
  const commands = binsOf(manifest, subject);
  const bytes = readFileSync(subject.archive);
  const hash = (algorithm: string): Buffer => createHash(algorithm).update(bytes).digest();
  return {
    ...manifest,
    version: versionOf(subject),
    // Given an empty `bin`, Deno does not run the package's scripts.
    bin: commands.size > 0 ? Object.fromEntries(commands) : undefined,
    scripts: Object.fromEntries(scripts),
    dist: { integrity: `sha512-${hash('sha512').toString('base64')}`, shasum: hash('sha1').toString('hex') },
  };
}
