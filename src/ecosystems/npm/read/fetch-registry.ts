import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Fetched, FetchOptions } from '../../../core/ecosystem.js';
import { HarnessError, ProofError } from '../../../core/errors.js';
import { runTool, type ToolOptions } from '../../../core/process/tool.js';
import { complaintOf } from '../../../subject/build-tools.js';
import type { RegistrySpec } from '../../../subject/spec.js';
import { withSettings } from './ask-registry.js';
import { registryOf, type RegistrySettings, registrySettings } from './registry-settings.js';

type Wanted = Pick<RegistrySpec, 'name' | 'version'>;

/** Fetches a release with the user's registry settings. From npm's own registry it first tries with none. */
export async function fetchFromRegistry(spec: Wanted, { cwd, work, signal }: FetchOptions): Promise<Fetched> {
  const settings = registrySettings(cwd);
  const downloadWith = (used: RegistrySettings, out: string): ReturnType<typeof download> =>
    withSettings(used, (how) => download(spec, join(work, out), { ...how, signal }));
  const isDefault =
    registryOf(settings, spec.name) === undefined ||
    (await withSettings(settings, (how) => namesDefaultRegistry(spec.name, { ...how, signal })));
  if (isDefault) {
    try {
      // No login, and no cache that a login may have filled.
      const withoutLogin = { cache: join(work, 'public-cache'), offline: settings.offline ?? 'false' };
      return { ...(await downloadWith(withoutLogin, 'public')), isPublic: true };
    } catch (error) {
      // The package may be private, or the way to it may need the user's proxy.
      if (!(error instanceof ProofError) || signal?.aborted) throw error;
    }
  }
  return { ...(await downloadWith(settings, 'fetched')), isPublic: false };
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

async function download(spec: Wanted, out: string, options: ToolOptions): Promise<Omit<Fetched, 'isPublic'>> {
  await mkdir(out);
  const wanted = `${spec.name}@${spec.version}`;
  const flags = [
    '--pack-destination',
    out,
    '--ignore-scripts',
    '--no-update-notifier',
    '--fetch-timeout=15000',
  ];
  const result = await runTool('npm', ['pack', wanted, '--loglevel=error', ...flags], options);
  const [file] = await readdir(out);
  if (result.ok && file !== undefined) {
    // npm names the file NAME-VERSION.tgz, with a scope's @ dropped.
    const version = file.slice(spec.name.replace('@', '').length + 1, -'.tgz'.length);
    return { archive: join(out, file), version };
  }
  if (/ code (E404|ETARGET|ENOVERSIONS|EINVALIDTAGNAME|EINVALIDPACKAGENAME)$/m.test(result.stderr)) {
    const next = `Check the name, and the versions that \`npm view ${spec.name} versions\` lists.`;
    throw new ProofError('subject-not-found', `the registry has no ${wanted}`, next);
  }
  throw new HarnessError(
    `the registry did not serve ${wanted}, which says nothing about the release:\n${complaintOf(result)}`,
    'Check the network, and the registry and login that `npm config list` shows.',
  );
}
