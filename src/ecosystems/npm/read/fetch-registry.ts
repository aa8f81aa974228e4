import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pickManifest from 'npm-pick-manifest';
import type { Fetched, FetchOptions } from '../../../core/ecosystem.js';
import { HarnessError, messageOf, ProofError } from '../../../core/errors.js';
import { textsOf } from '../../../core/json.js';
import { runTool, type ToolOptions } from '../../../core/process/tool.js';
import type { RegistrySpec } from '../../../subject/spec.js';
import { withSettings } from './ask-registry.js';
import type { Manifest } from './manifest.js';
import { registryOf, registrySettings } from './registry-settings.js';
import { type Listing, type Upstream, upstreamOf } from './upstream.js';

type Wanted = Pick<RegistrySpec, 'name' | 'version'>;

const PATIENCE = { 'fetch-timeout': '15000' };

/** Fetches a release with the user's registry settings. From npm's own registry it first tries with none. */
export async function fetchFromRegistry(spec: Wanted, { cwd, work, signal }: FetchOptions): Promise<Fetched> {
  const settings = registrySettings(cwd);
  const registry = registryOf(settings, spec.name);
  const isDefault =
    registry === undefined ||
    (await withSettings(settings, (how) => namesDefaultRegistry(spec.name, { ...how, signal })));
  if (isDefault) {
    try {
      // No login, and no cache that a login may have filled.
      const own = {
        ...(registry && { registry }),
        cache: join(work, 'cache'),
        offline: settings.offline ?? 'false',
      };
      const anonymous = upstreamOf(cwd, signal, { own, settings: PATIENCE });
      return { ...(await download(spec, anonymous, work)), isPublic: true };
    } catch (error) {
      // The package may be private, or the way to it may need the user's proxy.
      if (!(error instanceof ProofError) || signal?.aborted) throw error;
    }
  }
  const asUser = upstreamOf(cwd, signal, { settings: PATIENCE, isStrict: true });
  return { ...(await download(spec, asUser, work).finally(() => signal?.throwIfAborted())), isPublic: false };
}

/** The long listing starts with npm's defaults, and comments out each setting that a later one overrides. */
async function namesDefaultRegistry(name: string, options: ToolOptions): Promise<boolean> {
  const { stdout } = await runTool('npm', ['config', 'list', '--long'], options);
  const settings = [...stdout.matchAll(/^(; )?(\S*registry) = "(.*?)\/?"/gm)];
  const inForce = (key: string): string | undefined =>
    settings.find(([, off, found]) => !off && found === key)?.[3];
  const builtIn = settings.find(([, , key]) => key === 'registry')?.[3];
  return (
    builtIn !== undefined && (inForce(`${name.split('/')[0]}:registry`) ?? inForce('registry')) === builtIn
  );
}

async function download(spec: Wanted, registry: Upstream, work: string): Promise<Omit<Fetched, 'isPublic'>> {
  const wanted = `${spec.name}@${spec.version}`;
  const unanswered = (cause: unknown): never => {
    throw new HarnessError(
      `the registry did not serve ${wanted}, which says nothing about the release: ${messageOf(cause)}`,
      'Check the network, and the registry and login that `npm config list` shows.',
      { cause },
    );
  };
  const listing = await registry.listing(spec.name).catch(unanswered);
  const manifest = listing && pick(spec, listing);
  const [version, dist] = [textsOf(manifest).get('version'), textsOf(manifest?.dist)];
  const address = dist.get('tarball');
  const bytes =
    address && (await registry.archive(spec.name, address, dist.get('integrity')).catch(unanswered));
  if (!bytes || version === undefined) {
    const next = `Check the name, and the versions that \`npm view ${spec.name} versions\` lists.`;
    throw new ProofError('subject-not-found', `the registry has no ${wanted}`, next);
  }
  const archive = join(work, 'fetched.tgz');
  await writeFile(archive, bytes);
  return { archive, version };
}

/** npm's own choice, for a range or a tag. */
function pick({ name, version }: Wanted, { tags, versions }: Listing): Manifest | undefined {
  try {
    return pickManifest({ name, 'dist-tags': tags, versions: Object.fromEntries(versions) }, version);
  } catch {
    return undefined;
  }
}
