import type { CaseSource } from '../../core/generated/types.js';
import { parseJsonObject } from '../../core/json.js';
import type { Subject } from '../../core/subject.js';
import { entriesOf } from '../../ecosystems/npm/read/entries.js';
import { binsOf, type Manifest } from '../../ecosystems/npm/read/manifest.js';
import { BUILD_FIRST, looking, nodeScript, type Starter } from './starter.js';

const MOST_EXPORTS = 12;

const ADVICE = [
  'These hold the library to what it exported when they were written.',
  'Next, add a pair that calls it: a typical input with its result, and a bad input with its error.',
];

/** None for a package that offers nothing to load but its commands. */
export function libraryStarters(subject: Subject, manifest: Manifest): Starter[] {
  const commands = new Set(binsOf(manifest, subject).values());
  const entries = entriesOf(manifest, subject).filter(
    ({ rank, path }) => rank !== 'exposed' && !commands.has(path) && !path.endsWith('.json'),
  );
  const entry = entries.find(({ rank }) => rank === 'root') ?? entries[0];
  if (entry === undefined) return [];

  const specifier = subject.release.name + entry.subpath.slice(1);
  const load = `await import(${JSON.stringify(specifier)});`;
  const listing = nodeScript(
    `const library = ${load}`,
    'const members = Object.entries({ ...library.default, ...library });',
    'console.log(JSON.stringify(Object.fromEntries(members.map(([name, value]) => [name, typeof value]))));',
  );
  return [
    {
      name: 'library',
      about: `the library ${specifier}`,
      advice: ADVICE,
      otherwise: `It did not load, or exports nothing. ${BUILD_FIRST}`,
      looks: [looking(listing)],
      propose: ([seen]) => [
        ...exportsItsApi(listing, seen?.output['stdout']),
        loadsQuietly(load),
        writesNothing(load),
      ],
    },
  ];
}

function exportsItsApi(listing: Pick<CaseSource, 'files' | 'run'>, stdout = ''): CaseSource[] {
  const members = Object.entries(parseJsonObject(stdout) ?? {});
  // Every CommonJS module has a default that is an object, even one that exports nothing.
  const api = members.filter(
    ([name, type]) => /^[a-z$][\w$]*$/i.test(name) && !(name === 'default' && type === 'object'),
  );
  if (api.length === 0) return [];
  return [
    {
      id: 'exports-its-api',
      kind: 'positive',
      ...listing,
      expect: { stdout: { json: Object.fromEntries(api.slice(0, MOST_EXPORTS)) } },
      untested: 'What the exports do when they are used.',
    },
  ];
}

function loadsQuietly(load: string): CaseSource {
  return {
    id: 'has-no-effect-on-load',
    kind: 'negative',
    ...nodeScript(
      'const before = new Set(Object.keys(globalThis));',
      load,
      "console.log('new globals:', Object.keys(globalThis).filter((name) => !before.has(name)));",
    ),
    expect: { stdout: { equals: 'new globals: []' }, workspace: 'unchanged' },
    untested: 'Changes to built-in objects, and effects outside the workspace.',
  };
}

function writesNothing(load: string): CaseSource {
  return {
    id: 'writes-nothing-on-load',
    kind: 'negative',
    ...nodeScript(load),
    expect: { workspace: 'unchanged' },
    untested: 'Effects outside the workspace.',
  };
}
