import { findingMaker, type Words } from '../../../core/wording.js';
import { ENTRY_WORDING } from './wording/entries.js';
import { IMPORT_WORDING } from './wording/imports.js';

interface Dependency {
  field: string;
  name: string;
  specifier: string;
}

const listed = ({ field, name, specifier }: Dependency): string => `${field} has "${name}": "${specifier}"`;

const MANIFEST_WORDING = {
  'manifest-unreadable': ({ reason }: { reason: string }): Words => ({
    message: `package.json cannot be read: ${reason}.`,
    fix: 'Ship a package.json that holds one JSON object, saved as UTF-8.',
  }),
  'name-invalid': ({ reason }: { reason: string }): Words => ({
    message: `npm refuses the name: ${reason.replace(/\.$/, '')}.`,
    fix: 'Set "name" to lower-case letters, digits and hyphens, with an optional @scope/ in front.',
  }),
  'version-invalid': ({ version }: { version: unknown }): Words => ({
    message:
      version === undefined
        ? 'The package has no version.'
        : `${JSON.stringify(version)} is not a semantic version.`,
    fix: 'Set "version" to MAJOR.MINOR.PATCH, such as 1.0.0.',
  }),
  'engines-invalid': ({ range }: { range: string }): Words => ({
    message: `engines.node is "${range}", which is no version range, so it matches no Node.`,
    fix: 'Write a range such as ">=20".',
  }),
  'dependency-protocol': (facts: Dependency): Words => ({
    message: `${listed(facts)}. npm cannot install a ${facts.specifier.split(':')[0]}: specifier, so every install fails.`,
    fix: /^(workspace|catalog):/.test(facts.specifier)
      ? 'Pack and publish with pnpm or Yarn, which replace it with a version, or write the version range yourself.'
      : `Replace it with a published version range of ${facts.name}.`,
  }),
  'dependency-local': (facts: Dependency): Words => ({
    message: `${listed(facts)}, a path that is not in the archive, so no consumer has it.`,
    fix: `Publish ${facts.name} and name its version range, or list it in bundleDependencies.`,
  }),
  'dependency-invalid': (facts: Dependency): Words => ({
    message: `${listed(facts)}, which npm cannot read as a package name with a range, a tag or an address.`,
    fix: 'Correct the name, or write a range such as "^1.2.0".',
  }),
  'dependency-outside-registry': (facts: Dependency): Words => ({
    message: `${listed(facts)}. npm 12 refuses that by default. Other consumers need access to that address, and its content can change.`,
    fix: `Depend on a published version of ${facts.name}.`,
  }),
  'dependency-not-bundled': ({ name }: { name: string }): Words => ({
    message: `${name} is listed in bundleDependencies, but node_modules/${name} is not in the archive.`,
    fix: 'Install it before you pack, or take it out of bundleDependencies.',
  }),
};

export const WORDING = { ...MANIFEST_WORDING, ...ENTRY_WORDING, ...IMPORT_WORDING };
export const finding = findingMaker(WORDING);
