import type { Case, Kind, PackageSettings } from '../core/generated/types.js';
import { dependencyVersion, VERSION } from '../core/product.js';
import type { Contents } from '../ecosystems/contents.js';

interface PackageCheck {
  name: string;
  applies: (contents: Contents) => boolean;
  untested: string;
  kind?: Kind;
  /** The setting that it reads. A change to any other leaves its evidence current. */
  setting?: keyof PackageSettings;
  /** The libraries whose verdict it passes on. */
  validators?: string[];
}

const always = (): boolean => true;
const isNpm = ({ npm }: Contents): boolean => npm !== undefined;

const CHECKS: readonly PackageCheck[] = [
  {
    name: 'manifest',
    applies: isNpm,
    untested: 'Whether the name is yours to publish, and whether the dependencies are safe.',
  },
  { name: 'entries', applies: isNpm, untested: 'Whether the files that the entries name also load.' },
  { name: 'imports', applies: isNpm, untested: 'Imports whose path is computed at run time.' },
  { name: 'publint', applies: isNpm, validators: ['publint'], untested: 'Whatever publint has no rule for.' },
  {
    name: 'skills',
    applies: ({ skills }) => skills,
    untested: 'Whether a host loads the skills, and whether a model would choose them.',
  },
  {
    name: 'plugins',
    applies: ({ plugins }) => plugins,
    untested: 'Whether a host installs the plugin, and whether its hooks and servers work.',
  },
  {
    name: 'versions',
    applies: ({ npm, plugins }) => npm !== undefined || plugins,
    untested: 'Versions written in code or prose.',
  },
  { name: 'files', applies: always, setting: 'required_files', untested: 'What the files say.' },
  { name: 'links', applies: ({ markdown }) => markdown, untested: 'Links in files other than Markdown.' },
  {
    name: 'privacy',
    applies: always,
    kind: 'negative',
    setting: 'private_patterns',
    untested: 'Private material that matches no known name or pattern.',
  },
  {
    name: 'secrets',
    applies: always,
    kind: 'negative',
    validators: ['@secretlint/secretlint-rule-preset-recommend'],
    untested: 'Secrets of an unknown form, and any inside nested archives.',
  },
];

/** By the name of a check: what it finds in the things that it reads besides the subject's bytes. */
export type OutsideFaults = Readonly<Record<string, string[] | undefined>>;

const TIMEOUT_MS = 600_000;

/** The built-in Package cases that have something to look at. */
export function packageCases(
  contents: Contents,
  settings: PackageSettings = {},
  outside: OutsideFaults = {},
): Case[] {
  return CHECKS.filter(({ applies }) => applies(contents)).map(
    ({ name, kind = 'positive', setting, validators = [], untested }) => ({
      id: `package/${name}`,
      layer: 'package',
      kind,
      start: 'unpacked',
      steps: [
        {
          type: 'inspect',
          inspector: name,
          settings: setting ? { [setting]: settings[setting] ?? [] } : {},
          outside: outside[name],
          validators: {
            proofledger: VERSION,
            ...Object.fromEntries(validators.map((library) => [library, dependencyVersion(library)])),
          },
        },
      ],
      untested: [untested],
      timeout_ms: TIMEOUT_MS,
      strict: settings.strict ?? false,
    }),
  );
}
