import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { HarnessError } from '../../../core/errors.js';
import { isWithin } from '../../../core/folders.js';
import type { Finding, HostStep } from '../../../core/generated/types.js';
import { parseJsonObject } from '../../../core/json.js';
import type { Observation } from '../../../core/observation.js';
import { releaseLabel } from '../../../core/subject.js';
import { listSome } from '../../../core/text.js';
import { copyFile, linkFile } from '../../../run/sandbox/copies.js';
import { ALWAYS_ON_PATH } from '../../../run/sandbox/system-path.js';
import { withoutCredentials } from '../../../subject/spec.js';
import { declares } from '../read/audience.js';
import { binsOf, type Manifest, readManifest } from '../read/manifest.js';
import type { TrialFolder } from '../../../run/workspace/trial-folder.js';
import type { Fetched } from './fetch.js';
import type { NpmInstaller } from './install.js';
import { finding } from './wording.js';

/** Prints what a program in the workspace finds: the package wherever Node would look, and each command on PATH. */
const LOOK_UP = `
const fs = require('fs'), path = require('path');
const [name, ...commands] = process.argv.slice(1);
const within = (folders, entry) => folders.map((folder) => path.join(folder, entry)).find(fs.existsSync);
const found = { package: within(require.resolve.paths(name + '/'), name + '/package.json'), commands: {} };
for (const command of commands) found.commands[command] = within(process.env.PATH.split(path.delimiter), command);
console.log(JSON.stringify(found));`;

/** The five actions of npm, on a consumer's project at the root of the trial folder. */
export function npmLifecycle(
  trialFolder: TrialFolder,
  installer: NpmInstaller,
): Record<string, (step: HostStep) => Promise<Observation>> {
  const { subject, companions } = trialFolder.context;
  const { name } = subject.release;
  const label = releaseLabel(subject.release);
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
      const { failed, observation } = await installer.installInto(trialFolder, placeFile);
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

    async invoke({ present: expected }) {
      const bins = binsOf(readManifest(subject) ?? {}, subject);
      const commands = [...bins.keys()];
      const exited = await trialFolder.run(['node', '-e', LOOK_UP, '--', name, ...commands]);
      const found = parseJsonObject(exited.stdout.text) as Found | undefined;
      if (!found)
        throw new HarnessError(
          `node does not run in the sandbox: ${exited.stderr.text.trim()}`,
          'Try --isolation process.',
        );
      const isOwn = (path?: string): boolean => path !== undefined && isWithin(trialFolder.root, path);
      const answering = commands.filter(
        (command) =>
          isOwn(found.commands[command]) || (found.commands[command] && !ALWAYS_ON_PATH.has(command)),
      );
      const unlinked = expected ? [...bins].filter(([command]) => !isOwn(found.commands[command])) : [];
      const things = [
        ...(found.package ? [label] : []),
        ...answering.map((command) => `the command ${command}`),
      ];
      return {
        command: 'look up the package from Node, and its commands on PATH',
        present: expected ? isOwn(found.package) : things.length > 0,
        saw: things.length > 0 ? `found ${listSome(things)}` : 'found nothing',
        findings: unlinked.map(([command, path]) =>
          finding('command-not-linked', 'error', { name: command, path }, { path: 'package.json' }),
        ),
      };
    },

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
function placeFile(source: string, target: string): void {
  const isOfPackage = /[/\\]node_modules[/\\][^.]/.test(target) && !target.endsWith('.json');
  (isOfPackage ? linkFile : copyFile)(source, target);
}

interface Found {
  package?: string;
  commands: Record<string, string | undefined>;
}
