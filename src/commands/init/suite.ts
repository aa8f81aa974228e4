import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import picomatch from 'picomatch';
import { textsOf } from '../../core/json.js';
import { walkFiles } from '../../core/walk.js';
import { manifestIn } from '../../ecosystems/npm/read/manifest.js';
import type { Starter } from './starter.js';

const TEST_FOLDERS = ['test/**', 'tests/**', 'spec/**', '__tests__/**', '**/__tests__/**'];
const TEST_FILES = ['test.*', 'tests.*', 'test-*.*', '**/*.test.*', '**/*.spec.*'];
const DATA = ['fixtures/**', 'fixture*', 'tap-snapshots/**', '**/__mocks__/**', '**/__fixtures__/**'];
const RUNNER_SETTINGS = ['.mocharc.*', '.taprc', 'ava.config.*', 'jest.*', 'vitest.*', 'vite.config.*'];
const BABEL_SETTINGS = ['.babelrc*', 'babel.config.*'];
const RUNNER = /(?<![\w.-])(?:(?:ava|tap|_?mocha|jest|vitest)(?:\.m?js)?|(?:node|tsx) (?:.* )?--test)(?= |$)/;
const OTHER_RUNNER = /^(?:\w+=\S* )*(?:node|tape|uvu|borp|jasmine)(?: |$)/;
const OTHER_SCRIPT = /^(?:npm run(?:-script)?|pnpm(?: run)?|yarn(?: run)?) +(\S+)$/;

const ADVICE = [
  "The first case runs the project's own tests against the installed release.",
  'The files under `suite` are stored in the ledger, and an export publishes them.',
];

/**
 * None for a project without tests. The gate wants a negative case beside them, which `partner` supplies:
 * the last that it proposes, since its own family takes the first.
 */
export function suiteStarters(dir: string, partner: Starter | undefined): Starter[] {
  const scripts = textsOf(manifestIn(dir)?.scripts);
  const suite = partner && scripts.has('test') ? globsIn(dir) : [];
  if (!partner || suite.length === 0) return [];
  const run = testCommand(scripts);
  return [
    {
      name: 'suite',
      about: "the project's own tests",
      advice: ADVICE,
      otherwise: `\`${run}\` did not prove the installed release. To see why, write a case with that \`run\` and \`suite: ${JSON.stringify(suite)}\`.`,
      looks: partner.looks,
      propose: (seen) => [
        { id: 'passes-its-tests', kind: 'positive', suite, run, untested: 'What the tests leave out.' },
        ...partner
          .propose(seen)
          .filter(({ kind }) => kind === 'negative')
          .reverse(),
      ],
    },
  ];
}

/** The usual globs that each add a file. None where there is no test. */
function globsIn(dir: string): string[] {
  let left = [...walkFiles(dir, (name) => name === 'node_modules' || name.startsWith('.'))];
  function addsFile(glob: string): boolean {
    const [matches, before] = [picomatch(glob, { dot: true }), left.length];
    left = left.filter((path) => !matches(path));
    return left.length < before;
  }
  const tests = [...TEST_FOLDERS, ...TEST_FILES].filter(addsFile);
  if (tests.length === 0) return [];
  // One that extends a file above the project would not load.
  const tsconfig = join(dir, 'tsconfig.json');
  const hasOwnTsconfig = existsSync(tsconfig) && !readFileSync(tsconfig, 'utf8').includes('"../');
  const others = [
    ...DATA,
    ...RUNNER_SETTINGS,
    ...BABEL_SETTINGS,
    ...(hasOwnTsconfig ? ['tsconfig*.json'] : []),
  ];
  return [...tests, ...others.filter(addsFile)];
}

/** The part of `scripts.test` that runs tests. Linters, builds and coverage need the sources, so they are left out. */
export function testCommand(scripts: ReadonlyMap<string, string>): string {
  function commandsOf(name: string, callers: readonly string[]): string[] {
    return (scripts.get(name) ?? '').split('&&').flatMap((part) => {
      const other = OTHER_SCRIPT.exec(part.trim())?.[1] ?? '';
      return scripts.has(other) && !callers.includes(other)
        ? commandsOf(other, [...callers, other])
        : part.trim();
    });
  }
  const all = commandsOf('test', ['test']).map((command) =>
    command
      .replace(new RegExp(`(?<=^| )(?:c8|nyc) .*?(?=${RUNNER.source})`), '')
      .replaceAll(/ --(?:coverage|experimental-test-coverage|test-coverage-)\S*/g, ''),
  );
  const known = [RUNNER, OTHER_RUNNER].map((kind) => all.filter((command) => kind.test(command)));
  return (known.find((commands) => commands.length > 0) ?? all).join(' && ');
}
