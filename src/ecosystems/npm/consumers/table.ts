import type { HostType } from '../../../core/ecosystem.js';
import type { HostSpec } from '../../../core/generated/types.js';
import type { RunContext } from '../../../core/host.js';
import { hostCase, hostStep } from '../../../plan/host-cases.js';
import { isForBrowsers } from '../read/browser.js';
import { promisesTypes, readManifest } from '../read/manifest.js';
import { readmeWithExamples } from '../read/readme.js';
import { isOtherRuntime, promisedNodes } from '../read/runtimes.js';
import { installCases, needsPackage, probeCase } from './cases.js';
import type { InstallerHost } from './installers/host.js';
import type { Installer } from './installers/installer.js';

const npm: HostType = {
  name: 'npm',
  versions: 'exact',
  runs: ['exec'],
  takesSuite: true,
  onOtherNodes: 'node',
  refusal: needsPackage('npm'),
  cases: (subject, spec, config) => [
    ...installCases(subject, spec, config),
    ...(promisesTypes(readManifest(subject) ?? {}, subject)
      ? [probeCase('types', 'Whether the declarations are true to the code.', config)]
      : []),
    ...(readmeWithExamples(subject, subject.release.name)
      ? [probeCase('examples', 'Whether the examples give the results that they show.', config)]
      : []),
  ],
  load: async (context, spec) => (await import('../host/host.js')).npmHost(context, spec),
  compare: async (previous, current, spec) =>
    (await import('../host/compare/compare.js')).compareOnNpm(previous, current, spec),
};

function installer(
  name: string,
  defaultVersion: string,
  load: (version: string) => Promise<Installer>,
): HostType {
  const hostIn = async (context: RunContext, spec: HostSpec): Promise<InstallerHost> =>
    (await import('./installers/host.js')).installerHost(context, spec, await load(spec.version ?? ''));
  const compare: HostType['compare'] = async (previous, current, spec) =>
    (await import('./installers/compare.js')).compareOnRuntime(
      await hostIn(previous, spec),
      await hostIn(current, spec),
      name,
    );
  return {
    name,
    versions: 'exact',
    defaultVersion,
    runs: ['exec'],
    yieldsToCustom: true,
    anyNode: true,
    promised: (subject) => (subject.isNpmPackage ? [name] : []),
    refusal: needsPackage(name),
    cases: installCases,
    load: hostIn,
    compare: isOtherRuntime(name) ? compare : undefined,
  };
}

const node: HostType = {
  name: 'node',
  versions: 'major',
  runs: ['exec'],
  takesSuite: true,
  takesPath: true,
  yieldsToCustom: true,
  anyNode: true,
  promised: (subject) => (subject.isNpmPackage ? promisedNodes(subject).map((major) => `node@${major}`) : []),
  refusal: needsPackage('node'),
  cases: installCases,
  load: async (context, spec, _model, path) => (await import('./node/host.js')).nodeHost(context, spec, path),
};

function bundler(name: string, defaultVersion: string): HostType {
  return {
    name,
    versions: 'exact',
    defaultVersion,
    runs: [],
    yieldsToCustom: true,
    anyNode: true,
    promised: (subject) => (subject.isNpmPackage && isForBrowsers(subject) ? [name] : []),
    refusal: needsPackage(name),
    cases: (_subject, _spec, config) => [
      probeCase('entries', 'What the bundle does on a real page, and builds with other settings.', config),
      hostCase('absent', {
        kind: 'negative',
        start: 'bare',
        steps: [hostStep('invoke', false)],
        untested: ['Removal, which is up to the installer.'],
      }),
    ],
    load: async (context, spec) => (await import('./bundlers/host.js')).bundlerHost(context, spec),
    compare: async (previous, current, spec) =>
      (await import('./bundlers/host.js')).compareOnBundler(previous, current, spec),
  };
}

/** The programs through which people use an npm package. Each is a host. */
export const CONSUMERS: readonly HostType[] = [
  npm,
  installer('pnpm', '12.30.1', async () => (await import('./installers/pnpm.js')).pnpm),
  installer('yarn', '4.18.1', async (version) => {
    const { yarn, yarnClassic } = await import('./installers/yarn.js');
    return version.startsWith('1.') ? yarnClassic : yarn;
  }),
  installer('bun', '1.5.0', async () => (await import('./installers/bun.js')).bun),
  installer('deno', '2.9.6', async (version) => (await import('./installers/deno.js')).denoOf(version)),
  node,
  bundler('esbuild', '0.28.2'),
  bundler('vite', '8.4.5'),
  bundler('webpack', '5.114.2'),
];
