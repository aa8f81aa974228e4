import type { Ecosystem, HostType } from '../../core/ecosystem.js';
import type { Case, Config, HostAction } from '../../core/generated/types.js';
import type { Subject } from '../../core/subject.js';
import { hostCase, hostStep, lifecycleCases } from '../../plan/host-cases.js';
import { binsOf, promisesTypes, readManifest } from './read/manifest.js';
import { isPackage } from './read/is-package.js';

const applies = (subject: Subject): boolean => subject.isNpmPackage;
const commands = (subject: Subject): string[] => [...binsOf(readManifest(subject) ?? {}, subject).keys()];

const npmHost: HostType = {
  name: 'npm',
  versions: 'exact',
  runs: ['exec'],
  refusal: (subject) =>
    subject.isNpmPackage
      ? undefined
      : {
          message: 'the host npm needs an npm package, and the subject is a tree',
          next: 'Take npm out of the hosts, or set `pack: npm` to prove a private package.',
        },
  cases: (subject, spec, config) => [...lifecycleCases(spec), ...probeCases(subject, config)],
  load: async (context, spec) => (await import('./host/host.js')).npmHost(context, spec),
};

export const npm: Ecosystem = {
  name: 'npm',
  manifests: ['package.json'],
  packaging: {
    isPackage,
    pack: async (dir, options) => (await import('./read/pack-folder.js')).packFolder(dir, options),
    fetch: async (wanted, options) =>
      (await import('./read/fetch-registry.js')).fetchFromRegistry(wanted, options),
  },
  checks: [
    {
      name: 'manifest',
      applies,
      untested: 'Whether the name is yours to publish, and whether the dependencies are safe.',
      load: async () => (await import('./inspect/manifest.js')).inspectManifest,
    },
    {
      name: 'entries',
      applies,
      untested: 'Whether the files that the entries name also load.',
      load: async () => (await import('./inspect/entries.js')).inspectEntries,
    },
    {
      name: 'imports',
      applies,
      untested: 'Imports whose path is computed at run time.',
      load: async () => (await import('./inspect/imports.js')).inspectImports,
    },
    {
      name: 'publint',
      applies,
      validators: ['publint'],
      untested: 'Whatever publint has no rule for.',
      load: async () => (await import('./inspect/publint.js')).inspectPublint,
    },
  ],
  hosts: [npmHost],
  defaultHosts: (subject) => (subject.isNpmPackage ? ['npm'] : []),
  commands,
};

function probeCases(subject: Subject, config: Config): Case[] {
  const probe = (action: HostAction, untested: string): Case => ({
    ...hostCase(action, {
      kind: 'positive',
      start: 'installed',
      steps: [hostStep(action)],
      untested: [untested],
    }),
    strict: config.package?.strict ?? false,
  });
  const hasTypes = promisesTypes(readManifest(subject) ?? {}, subject);
  return [
    probe('entries', 'What the entries do once loaded; bundlers, and runtimes other than Node.'),
    ...(commands(subject).length > 0 ? [probe('bins', 'What the commands do beyond starting.')] : []),
    ...(hasTypes ? [probe('types', 'Whether the declarations are true to the code.')] : []),
  ];
}
