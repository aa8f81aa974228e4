import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Finding, HostStep } from '../../../core/generated/types.js';
import type { Observation } from '../../../core/observation.js';
import { withoutCredentials } from '../../../subject/spec.js';
import { declares } from '../read/audience.js';
import { type Manifest, readManifest } from '../read/manifest.js';
import type { TrialFolder } from '../../../run/workspace/trial-folder.js';
import type { Fetched } from './fetch.js';
import type { NpmInstaller } from './install.js';
import { NPM_LIST, readNpmList } from './installed-list.js';
import { lookUp } from './look-up.js';
import { linkIfUnchanging, removeOnce } from './removal.js';
import { finding } from './wording.js';

/** The five actions of npm, on a consumer's project at the root of the trial folder. */
export function npmLifecycle(
  trialFolder: TrialFolder,
  installer: NpmInstaller,
): Record<string, (step: HostStep) => Promise<Observation>> {
  const { subject, companions } = trialFolder.context;
  const { name } = subject.release;
  const installed = (): boolean => existsSync(join(trialFolder.root, 'node_modules', name, 'package.json'));
  trialFolder.addToPath(join(trialFolder.root, 'node_modules/.bin'));

  async function uninstall(): Promise<Observation> {
    const names = [subject, ...companions].map(({ release }) => release.name);
    const args = ['uninstall', '--ignore-scripts', '--no-audit', ...names];
    const { cli } = await installer.npm();
    const exited = await trialFolder.run(['node', cli, ...args], { cwd: trialFolder.root });
    return { ...exited, command: `npm ${args.join(' ')}` };
  }

  return {
    async discover() {
      const fetched = await installer.fetched();
      if ('failure' in fetched) return fetched.failure;
      const version = fetched.packages[`node_modules/${name}`]?.version;
      return {
        command: 'npm install --ignore-scripts subject.tgz',
        present: version !== undefined,
        saw:
          version === undefined
            ? `npm did not take the archive for ${name}`
            : `npm resolved ${name}@${version}`,
        findings: fromOutsideRegistry(fetched, readManifest(subject) ?? {}),
        attachments: { lockfile: fetched.lockfile },
      };
    },

    async install() {
      const { failed, observation } = await installer.installInto(trialFolder, linkIfUnchanging);
      return failed
        ? observation
        : {
            ...observation,
            command: 'npm rebuild, for each package that has an install script',
            present: installed(),
            saw: `node_modules/${name} ${installed() ? 'exists' : 'is missing'}`,
          };
    },

    // `npm ls` answers from the same list, and starting npm for that would take a sixth of the run.
    async list() {
      const packages = (await readNpmList(join(trialFolder.root, 'node_modules'))) as Fetched['packages'];
      const version = packages[`node_modules/${name}`]?.version;
      return {
        command: `read npm's list of what is installed, node_modules/${NPM_LIST}`,
        present: version !== undefined,
        saw: version === undefined ? `npm does not list ${name}` : `npm lists ${name}@${version}`,
      };
    },

    invoke: ({ present }) => lookUp(trialFolder, present),

    async remove() {
      const { modules } = await installer.installed();
      const removed = await removeOnce(trialFolder, dirname(modules), uninstall);
      return {
        ...removed,
        present: installed(),
        saw: `node_modules/${name} ${installed() ? 'is still there' : 'is gone'}`,
      };
    },
  };
}

/** `package/manifest` reports the release's own git and URL dependencies. Those further down show only here. */
function fromOutsideRegistry({ packages }: Fetched, manifest: Manifest): Finding[] {
  return Object.entries(packages).flatMap(([folder, { resolved = '', optional }]) => {
    const name = folder.replace(/.*node_modules\//, '');
    if (!/^(git|http)/.test(resolved) || optional || declares(manifest, name)) return [];
    const facts = { name, source: withoutCredentials(resolved) };
    return [finding('install-outside-registry', 'warning', facts, { path: 'package.json' })];
  });
}
