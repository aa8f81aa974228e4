import { rmSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { parse } from 'yaml';
import { needs } from '../support/needs.js';
import { installManagers, pathWith } from '../support/package-managers.js';
import { registry } from '../support/registry.js';
import { caseFile, LEVELS, outcomes, recordOf, storedText } from '../support/releases.js';
import { world } from '../support/world.js';

t.setTimeout(900_000);

const MANIFEST = {
  name: 'sums',
  version: '1.0.0',
  license: 'MIT',
  main: 'index.js',
  files: ['index.js', 'lib'],
};
const SOURCES = {
  'index.js': "exports.sum = require('./lib/sum.js');\n",
  'lib/sum.js': 'module.exports = (a, b) => a + b;\n',
  'src/draft.js': 'module.exports = 1;\n',
};
const BEHAVIOR = ['run', '--layer', 'behavior', '--json'];

const errorsOf = (answer, id) =>
  recordOf(answer, id).observed_evidence.findings.map(({ code, path, line, message }) => [
    code,
    path,
    line,
    message,
  ]);

/** A registry with a runner that depends on the release, a dependency, and a helper in two versions. */
async function tools(t) {
  const packages = await registry(t);
  packages.publish('sums', { version: '0.9.0' });
  packages.publish('dep', {}, { 'index.js': 'module.exports = {};' });
  for (const version of ['1.0.0', '1.1.0'])
    packages.publish('helper', { version }, { 'index.js': `module.exports = '${version}';` });
  packages.publish(
    'runner',
    { bin: { runner: 'cli.js' }, dependencies: { sums: '^1.0.0 || ^0.9.0' }, scripts: { install: 'exit 1' } },
    { 'cli.js': "#!/usr/bin/env node\nrequire('sums');\nrequire(require('path').resolve(process.argv[2]));" },
  );
  return packages;
}

for (const [isolation, options] of LEVELS) {
  t.test(`tests meet the installed release, with isolation ${isolation}`, options, async (t) => {
    const { env } = await tools(t);
    const test = (name, more = {}) => ({ suite: 'test', run: `runner test/${name}.js`, ...more });
    const user = world(t, {
      ...SOURCES,
      'package.json': {
        ...MANIFEST,
        dependencies: { dep: '1' },
        devDependencies: { helper: '^1.0.0', runner: '1' },
      },
      'index.js': `${SOURCES['index.js']}exports.dep = require('dep');\nexports.lazy = () => require('./lib/lazy.js');\n`,
      'lib/lazy.js': "require('helper');\n",
      'test/good.js': `const { equal } = require('node:assert/strict');
equal(require('..').sum(1, 2), 3);
equal(require('../lib/sum'), require('sums').sum);
equal(require('dep'), require('sums').dep);
equal(require('helper'), '1.1.0');
console.log('\\x1b[32mgreen\\x1b[39m');`,
      'test/undeclared.js': "require('helper');\nrequire('../lib/lazy.js');",
      'test/unshipped.js': "require('..');\nrequire('../src/draft');",
      'test/idle.js': "require('helper');",
      'cases/s.yaml': caseFile({
        good: test('good', { expect: { stdout: { equals: 'green' } } }),
        undeclared: test('undeclared'),
        'wide-glob': test('undeclared', { suite: ['**/*.js', 'package.json'] }),
        unshipped: test('unshipped'),
        excluded: test('good', { suite: ['test/**', '!test/good.js'] }),
        idle: test('idle'),
      }),
    });
    const { json } = await user.cli([...BEHAVIOR, '--isolation', isolation], { env });
    t.strictSame(outcomes(json), {
      's/good': 'pass',
      's/undeclared': 'fail',
      's/wide-glob': 'fail',
      's/unshipped': 'fail',
      's/excluded': 'fail',
      's/idle': 'vacuous',
    });
    t.strictSame(errorsOf(json, 's/undeclared'), []);
    t.strictSame(errorsOf(json, 's/unshipped'), [
      [
        'suite-import-unshipped',
        'test/unshipped.js',
        2,
        'test/unshipped.js imports src/draft, which did not ship.',
      ],
    ]);
  });
}

t.test('a member of a pnpm workspace, from init to a replay elsewhere', needs('bwrap'), async (t) => {
  const { env, publish } = await tools(t);
  const pnpm = join(await installManagers(t, 'pnpm@10'), 'pnpm/bin/pnpm.cjs');
  const member = Object.entries({
    ...SOURCES,
    'package.json': {
      ...MANIFEST,
      scripts: { test: 'runner test.js' },
      devDependencies: { helper: 'catalog:', checks: 'workspace:*', unused: 'workspace:*' },
    },
    // As Windows saves it.
    'test.js':
      "\uFEFFrequire('checks')(require('.').sum(1, 2), 3);\r\nrequire('checks')(require('helper'), '1.1.0');",
  });
  const user = world(t, {
    'package.json': { private: true, devDependencies: { runner: '1' } },
    'pnpm-workspace.yaml': 'packages: [packages/*]\ncatalog: { helper: ^1.0.0 }\n',
    'packages/checks/package.json': {
      name: 'checks',
      version: '1.0.0',
      private: true,
      dependencies: { dep: '1' },
    },
    'packages/checks/index.js': "require('dep');\nmodule.exports = require('node:assert').strictEqual;",
    'packages/unused/package.json': { name: 'unused', version: '1.0.0', private: true },
    'packages/unused/index.js': '',
    ...Object.fromEntries(member.map(([path, text]) => [`packages/sums/${path}`, text])),
  });
  const bin = pathWith(t, 'pnpm', pnpm);
  const inMember = { cwd: 'packages/sums', env: { ...env, PATH: bin } };
  const store = ['--store-dir', join(user.root, 'store'), `--config.cache-dir=${join(user.root, 'cache')}`];
  t.equal((await user.exec('node', [pnpm, 'install', '--ignore-scripts', ...store], { env })).code, 0);
  publish('helper', { version: '1.2.0' });

  await user.cli(['init'], inMember);
  const { cases } = parse(user.read('packages/sums/cases/suite.yaml'));
  t.strictSame(
    cases.map(({ kind, suite, run }) => [kind, suite, run]),
    [
      ['positive', ['test.*'], 'runner test.js'],
      ['negative', undefined, 'node check.mjs'],
    ],
  );
  t.equal((await user.cli(['run'], inMember)).code, 0);
  const exported = join(user.root, 'proof');
  t.equal((await user.cli(['export', '--out', exported], inMember)).code, 0);
  const isPublished = (name) => storedText(exported).includes(`node_modules/${name}/index.js`);
  t.strictSame(['checks', 'unused'].map(isPublished), [true, false]);

  user.write({ 'packages/sums/test.js': "require('.');" });
  const { claims } = (await user.cli(['gate', '--json'], inMember)).json;
  t.strictSame(
    claims.filter(({ status }) => status !== 'verified').map(({ id, reason }) => [id, reason.split(':')[0]]),
    [['suite/passes-its-tests', 'stale']],
  );

  rmSync(user.dir, { recursive: true });
  const cache = { npm_config_cache: join(user.root, 'other-cache') };
  const { json } = await world(t).cli(['replay', exported, '--only', 'suite', '--json'], {
    env: { ...env, ...cache },
  });
  t.strictSame(
    [json.ok, json.claims.map(({ id }) => id).sort(), json.dependencies],
    [true, ['suite/passes-its-tests', 'suite/writes-nothing-on-load'], []],
  );
});

t.test('the usual runners', async (t) => {
  const body = "() => { if (sum(1, 2) !== 3 || sum !== byName) throw new Error('wrong'); }";
  const required = "const sum = require('../lib/sum.js');\nconst { sum: byName } = require('sums');\n";
  const imported = "import sum from '../lib/sum.js';\nimport { sum as byName } from 'sums';\n";
  const runners = {
    node: ['node --test', 'test.mjs', `import test from 'node:test';\ntest('adds', ${body});`],
    ava: ['ava', 'test.mjs', `import test from 'ava';\ntest('adds', (t) => t.notThrows(${body}));`],
    tap: ['tap', 'test.js', `require('tap').doesNotThrow(${body});`],
    mocha: ['mocha', 'test.js', `it('adds', ${body});`],
    jest: ['jest', 'test.js', `test('adds', ${body});`],
    vitest: ['vitest', 'test.mjs', `import { test } from 'vitest';\ntest('adds', ${body});`],
  };
  const files = {};
  const cases = {};
  for (const [name, [command, ending, test]] of Object.entries(runners)) {
    const load = (path) => (ending === 'test.js' ? `require('${path}');\n` : `import '${path}';\n`);
    const lazy = ending.replace('test', '../lib/lazy');
    const first = { good: '', unshipped: load('../src/draft.js'), undeclared: load(lazy) };
    for (const [kind, line] of Object.entries(first)) {
      const path = `test/${name}-${kind}.${ending}`;
      files[path] = line + (ending === 'test.js' ? required : imported) + test;
      cases[`${name}-${kind}`] = { suite: path, run: name === 'vitest' ? command : `${command} ${path}` };
    }
  }
  const user = world(t, {
    ...SOURCES,
    ...files,
    'lib/lazy.js': "require('ms');\n",
    'lib/lazy.mjs': "import 'ms';\n",
    'package.json': {
      ...MANIFEST,
      devDependencies: { ava: '6', tap: '21', mocha: '11', jest: '30', vitest: '3', vite: '6', ms: '2' },
    },
    'cases/r.yaml': caseFile(cases),
  });
  const { json } = await user.cli(BEHAVIOR);
  const seen = Object.entries(outcomes(json)).map(([id, outcome]) => [
    id,
    [outcome, ...errorsOf(json, id).map(([code]) => code)],
  ]);
  const expected = Object.keys(runners).flatMap((name) => [
    [`r/${name}-good`, ['pass']],
    [`r/${name}-unshipped`, ['fail', 'suite-import-unshipped']],
    [`r/${name}-undeclared`, ['fail']],
  ]);
  t.strictSame(Object.fromEntries(seen), Object.fromEntries(expected));
});
