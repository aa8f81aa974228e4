import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Finding, HostStep } from '../../../core/generated/types.js';
import { parseJsonObject } from '../../../core/json.js';
import type { Observation } from '../../../core/observation.js';
import { copyFile, linkFile } from '../../../run/sandbox/copies.js';
import { withoutCredentials } from '../../../subject/spec.js';
import { declares } from '../read/audience.js';
import { type Manifest, readManifest } from '../read/manifest.js';
import type { TrialFolder } from '../../../run/workspace/trial-folder.js';
import type { Fetched } from './fetch.js';
import type { NpmInstaller } from './install.js';
import { lookUp } from './look-up.js';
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

  async function npm(...args: string[]): Promise<Observation> {
    const { cli } = await installer.npm();
    return {
      ...(await trialFolder.run(['node', cli, ...args], { cwd: trialFolder.root })),
      command: `npm ${args.join(' ')}`,
    };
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
      const { failed, observation } = await installer.installInto(trialFolder, linkOrCopy);
      return failed
        ? observation
        : {
            ...observation,
            command: 'npm rebuild, for each package that has an install script',
            present: installed(),
            saw: `node_modules/${name} ${installed() ? 'exists' : 'is missing'}`,
          };
    },

    async list() {
      const listed = await npm('ls', '--json', '--depth=0');
      const { dependencies } = (parseJsonObject(listed.stdout?.text ?? '') ?? {}) as {
        dependencies?: Record<string, { version?: string }>;
      };
      const version = dependencies?.[name]?.version;
      return {
        ...listed,
        present: version !== undefined,
        saw: version === undefined ? `npm ls does not show ${name}` : `npm ls shows ${name}@${version}`,
      };
    },

    invoke: ({ present }) => lookUp(trialFolder, present),

    async remove() {
      const removed = await npm(
        'uninstall',
        '--ignore-scripts',
        '--no-audit',
        name,
        ...companions.map(({ release }) => release.name),
      );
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

/** No package code runs in these actions, and npm rewrites only the project's own files, so the rest can be shared. */
export function linkOrCopy(source: string, target: string): void {
  const isOfPackage = /[/\\]node_modules[/\\][^.]/.test(target) && !target.endsWith('.json');
  (isOfPackage ? linkFile : copyFile)(source, target);
}
