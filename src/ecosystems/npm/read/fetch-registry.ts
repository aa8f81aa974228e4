import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Fetched, FetchOptions } from '../../../core/ecosystem.js';
import { HarnessError, ProofError } from '../../../core/errors.js';
import { runTool, type ToolOptions } from '../../../core/process/tool.js';
import { complaintOf, packageManagerEnvironment } from '../../../subject/build-tools.js';
import type { RegistrySpec } from '../../../subject/spec.js';

type Wanted = Pick<RegistrySpec, 'name' | 'version'>;

/** npm's own defaults wait for over a minute on a registry that is down. */
const FAIL_FAST = ['--fetch-retries=1', '--fetch-retry-mintimeout=500', '--fetch-timeout=15000'];

/** Fetches a release with the user's registry settings. From npm's own registry it first tries with none. */
export async function fetchFromRegistry(spec: Wanted, { cwd, work, signal }: FetchOptions): Promise<Fetched> {
  const asUser = { cwd, env: packageManagerEnvironment(), signal };
  if (await usesDefaultRegistry(spec.name, asUser)) {
    try {
      return {
        ...(await download(spec, join(work, 'public'), await withoutLogin(work, asUser))),
        isPublic: true,
      };
    } catch (error) {
      // The package may be private, or the way to it may need the user's proxy.
      if (!(error instanceof ProofError) || signal?.aborted) throw error;
    }
  }
  return { ...(await download(spec, join(work, 'fetched'), asUser)), isPublic: false };
}

/** The long listing starts with npm's defaults, and comments out each setting that a later one overrides. */
async function usesDefaultRegistry(name: string, options: ToolOptions): Promise<boolean> {
  const { stdout } = await runTool('npm', ['config', 'list', '--long', '--no-workspaces'], options);
  const settings = [...stdout.matchAll(/^(; )?(\S*registry) = "(.*?)\/?"/gm)];
  const inForce = (key: string): string | undefined =>
    settings.find(([, off, found]) => !off && found === key)?.[3];
  const builtIn = settings.find(([, , key]) => key === 'registry')?.[3];
  return (
    builtIn !== undefined && (inForce(`${name.split('/')[0]}:registry`) ?? inForce('registry')) === builtIn
  );
}

/** No config file, no npm variable, and no cache that a login may have filled. */
async function withoutLogin(work: string, { env = {}, signal }: ToolOptions): Promise<ToolOptions> {
  const cwd = join(work, 'nobody');
  await mkdir(cwd);
  await writeFile(join(cwd, 'package.json'), '{}');
  const blank = {
    npm_config_userconfig: join(cwd, 'user'),
    npm_config_globalconfig: join(cwd, 'global'),
    npm_config_cache: join(cwd, 'cache'),
    npm_config_update_notifier: 'false',
  };
  const others = Object.entries(env).filter(([name]) => !/^npm_config_(?!offline$)/i.test(name));
  return { cwd, env: { ...Object.fromEntries(others), ...blank }, signal };
}

async function download(spec: Wanted, out: string, options: ToolOptions): Promise<Omit<Fetched, 'isPublic'>> {
  await mkdir(out);
  const wanted = `${spec.name}@${spec.version}`;
  const flags = [
    '--pack-destination',
    out,
    '--ignore-scripts',
    '--dry-run=false',
    '--no-workspaces',
    ...FAIL_FAST,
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
