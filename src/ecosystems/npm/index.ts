import type { Ecosystem } from '../../core/ecosystem.js';
import type { Subject } from '../../core/subject.js';
import { CONSUMERS } from './consumers/table.js';
import { binsOf, readManifest } from './read/manifest.js';
import { isPackage } from './read/is-package.js';

const applies = (subject: Subject): boolean => subject.isNpmPackage;
const commands = (subject: Subject): string[] => [...binsOf(readManifest(subject) ?? {}, subject).keys()];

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
  hosts: CONSUMERS,
  defaultHosts: (subject) => (subject.isNpmPackage ? ['npm'] : []),
  commands,
  compare: async (previous, current) =>
    (await import('./read/compare-manifest.js')).compareManifests(previous, current),
};
