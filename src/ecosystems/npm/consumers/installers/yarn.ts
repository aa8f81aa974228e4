import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Subject } from '../../../../core/subject.js';
import { shellQuoted } from '../../../../core/text.js';
import type { TrialFolder } from '../../../../run/workspace/trial-folder.js';
import { binsOf, readManifest } from '../../read/manifest.js';
import { addCommand, type Installer, npmrcFor } from './installer.js';

/** Packages by name, then by reference. */
interface PnpData {
  packageRegistryData: [string | null, [string | null, PnpPackage][]][];
}

interface PnpPackage {
  packageLocation: string;
  packageDependencies: [string, unknown][];
}

/** Yarn 2 and later, with Plug'n'Play: packages stay in zip files, and a loader that it writes resolves them. */
export const yarn: Installer = {
  name: 'yarn',
  package: '@yarnpkg/cli-dist',
  program: (modules) => join(modules, '@yarnpkg/cli-dist/bin/yarn.js'),
  settings: (registry) => ({
    'yarn.lock': '',
    '.yarnrc.yml': JSON.stringify({
      npmRegistryServer: registry,
      unsafeHttpWhitelist: ['127.0.0.1'],
      // These only say where its files go, so that a copy of the project holds them all.
      enableGlobalCache: false,
      enableMirror: false,
      pnpEnableInlining: false,
      // Yarn turns this on for a project that has ES modules, as ours does.
      pnpEnableEsmLoader: true,
    }),
  }),
  env: { YARN_ENABLE_TELEMETRY: 'false' },
  leavesPeers: true,
  install: ['install', '--mode=skip-build'],
  runScripts: { args: ['install', '--inline-builds'], env: { YARN_ENABLE_SCRIPTS: 'true' } },
  list: ['info', '--name-only'],
  remove: ['remove', '--mode=skip-build'],
  error: /^(?:➤ YN(?!0000|0002|0004|0013|0032|006\d|008[56]|0092)\d+: (?:│ )?|\w+ Error: )(.+)/m,
  activate,
};

export const yarnClassic: Installer = {
  name: 'yarn',
  package: 'yarn',
  program: (modules) => join(modules, 'yarn/bin/yarn.js'),
  settings: (registry) => ({
    ...npmrcFor(registry),
    '.yarnrc': `registry "${registry}"\ndisable-self-update-check true\n`,
  }),
  leavesPeers: true,
  install: ['install', '--ignore-scripts', '--non-interactive'],
  runScripts: { args: ['install', '--force', '--offline', '--non-interactive'] },
  list: ['list', '--depth=0', '--offline'],
  remove: ['remove', '--ignore-scripts', '--offline'],
  error: /^error (.+)/m,
};

/** Does what `yarn node` and `yarn run` do, without the half second that Yarn takes to start. */
function activate(trialFolder: TrialFolder): void {
  const { root, context } = trialFolder;
  const loader = `--require ${JSON.stringify(join(root, '.pnp.cjs'))} --experimental-loader ${pathToFileURL(join(root, '.pnp.loader.mjs')).href}`;
  const withLoader = `case $NODE_OPTIONS in *.pnp.cjs*) ;; *) export NODE_OPTIONS=${shellQuoted(loader)}" $NODE_OPTIONS" ;; esac`;
  addCommand(trialFolder, 'node', `${withLoader}\nexec ${shellQuoted(process.execPath)} "$@"`);

  const { packageRegistryData } = JSON.parse(readFileSync(join(root, '.pnp.data.json'), 'utf8')) as PnpData;
  const packages = new Map(packageRegistryData.map(([name, references]) => [name, new Map(references)]));
  const direct = new Map(packages.get(null)?.get(null)?.packageDependencies);
  for (const subject of [context.subject, ...context.companions]) {
    const { name } = subject.release;
    const location = packages.get(name)?.get(direct.get(name) as string)?.packageLocation;
    for (const [command, path] of location === undefined
      ? []
      : binsOf(readManifest(subject) ?? {}, subject)) {
      if (!subject.files.has(path)) continue;
      const file = shellQuoted(join(root, location ?? '', path));
      addCommand(
        trialFolder,
        command,
        `exec ${isBinary(subject, path) ? '' : 'node '}${file} "$@"`,
        'node_modules/.bin',
      );
    }
  }
}

/** Yarn gives every other command to Node, whatever its first line says. */
function isBinary({ dir }: Subject, path: string): boolean {
  const start = readFileSync(join(dir, path)).subarray(0, 4).toString('hex');
  return /\.(exe|bin)$/.test(path) || /^(cafebabe|cffaedfe|7f454c46|4d5a)/.test(start);
}
