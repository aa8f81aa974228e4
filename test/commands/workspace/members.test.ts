import { join, relative } from 'node:path';
import t from 'tap';
import { withMembers } from '../../../src/commands/workspace/members.js';
import { inDependencyOrder, siblingsOf } from '../../../src/ecosystems/npm/read/member-graph.js';
import { locateProject } from '../../../src/ecosystems/project.js';
import { exact } from '../../support/exact.js';
import { member, threePackages } from '../../support/workspaces.js';
import { tempFolder } from '../../support/world.js';

delete process.env.PROOFLEDGER_LEDGER;

const chosen = (options, read = ({ name }) => name.replace('@demo/', '')) =>
  withMembers(options, { scripts: false }, async (members) => members.map(read));

t.test('the public members of each kind of workspace, dependencies first', async (t) => {
  const more = {
    ...member('old'),
    'packages/app/node_modules/x/package.json': { name: 'x' },
    'packages/notes/README.md': '',
    'packages/docs2/package.json': { name: 'docs', private: true },
    'packages/core/package.json': `\ufeff${JSON.stringify({ name: '@demo/core', version: '1.0.0' })}`,
  };
  for (const root of [
    { 'package.json': { workspaces: ['./packages/*/', '!packages/old'] } },
    { 'package.json': { workspaces: { packages: ['packages\\*', '!**/old'] } } },
    { 'package.json': { workspaces: ['packages/app', 'packages/u*', '!packages/core', 'packages/core'] } },
    { 'package.json': {}, 'pnpm-workspace.yaml': "packages:\r\n  - 'packages/**'\r\n  - '!**/old/**'\r\n" },
  ]) {
    const cwd = tempFolder(t, { ...threePackages(), ...more, ...root });
    t.strictSame(await chosen({ cwd }), ['core', 'util', 'app'], JSON.stringify(root));
  }
});

t.test('--workspace takes a name, a path or a glob, from any folder', async (t) => {
  const cwd = tempFolder(t, threePackages());
  for (const [workspace, want, from = '.'] of [
    ['@demo/app', ['app']],
    [
      ['./packages/app/', '@demo/c*'],
      ['core', 'app'],
    ],
    ['packages', ['core', 'util', 'app']],
    ['packages/{app,docs}', ['app']],
    ['../util', ['util'], 'packages/app'],
    ['.', ['app'], 'packages/app'],
    ['packages/core', ['core'], 'packages/app'],
  ]) {
    t.strictSame(await chosen({ cwd: join(cwd, from), workspace }), want, String(workspace));
  }
  await t.rejects(chosen({ cwd, workspace: '@demo/ap' }), {
    code: exact('nothing-selected'),
    next: /mean @demo\/app\?/,
  });
  await t.rejects(chosen({ cwd, workspace: 'docs' }), { message: /only private members/ });
  await t.rejects(chosen({ cwd, workspace: [] }), { code: exact('nothing-selected') });
  await t.rejects(chosen({ cwd, subject: 'npm:semver' }), { code: exact('usage') });
});

t.test('a workspace that cannot be listed is refused', async (t) => {
  for (const [files, code] of [
    [{ 'package.json': { name: 'alone' } }, 'workspace-missing'],
    [{ ...threePackages(), 'packages/docs/package.json': { name: '@demo/app' } }, 'workspace-invalid'],
    [{ 'package.json': { workspaces: ['a'] }, 'a/package.json': { private: true } }, 'nothing-selected'],
    [{ 'pnpm-workspace.yaml': 'packages: [' }, 'file-invalid'],
  ]) {
    await t.rejects(chosen({ cwd: tempFolder(t, files) }), { code: exact(code) });
  }
  const cwd = tempFolder(t, { ...threePackages(), 'packages/docs/package.json': '{' });
  t.strictSame(await chosen({ cwd }), ['core', 'util', 'app', 'docs'], 'a broken member stays on the list');
});

t.test('a folder of archives stands in for the members', async (t) => {
  const names = ['core-0.9.0', 'core-1.0.0', 'util-1.1.0-rc.1', 'util-1.1.0-rc.1.proof'];
  const cwd = tempFolder(t, {
    ...threePackages(),
    ...Object.fromEntries(names.map((name) => [`out/demo-${name}.tgz`, ''])),
  });
  const subjectOf = ({ options }) => relative(cwd, options.subject);
  t.strictSame(await chosen({ cwd, subject: 'out', workspace: '*/{core,util}' }, subjectOf), [
    'out/demo-core-1.0.0.tgz',
    'out/demo-util-1.1.0-rc.1.tgz',
  ]);
  await t.rejects(chosen({ cwd, subject: 'out' }), {
    code: exact('subject-not-found'),
    message: /@demo\/app$/,
  });
});

t.test("a member uses the root's config, and keeps its own cases and ledger", async (t) => {
  const config = {
    trust: ['ci.pem'],
    cases: ['x/*.yaml'],
    pack: 'tree',
    ledger: '../ledgers',
    with: ['packages/app', 'npm:ms'],
  };
  const cwd = tempFolder(t, {
    ...threePackages(),
    'proof.yaml': config,
    'packages/core/proof.yaml': {},
    'other/package.json': {},
  });
  const app = await locateProject({ cwd, subject: 'packages/app' });
  const ledger = join(cwd, '../ledgers/packages/app');
  t.strictSame(app.config, { trust: ['ci.pem'], with: ['npm:ms'], ledger });
  t.hasStrict(app, { trust: [join(cwd, 'ci.pem')], ledger });
  for (const subject of ['packages/core', 'other'])
    t.strictSame((await locateProject({ cwd, subject })).config, {}, subject);
  t.strictSame(await chosen({ cwd, ledger: 'all' }, ({ options }) => relative(cwd, options.ledger)), [
    'all/demo-core',
    'all/demo-util',
    'all/demo-app',
  ]);
});

const named = (name, manifest = {}, isPublic = true) => ({
  name,
  version: '1.0.0',
  isPublic,
  manifest: { name, ...manifest },
});
const namesOf = (members) => members.map(({ name }) => name).join(' ');

t.test('a sibling is what an installer would fetch from the registry', async (t) => {
  const members = [
    named('deep', { dependencies: { app: '*' } }),
    named('direct', { dependencies: { deep: 'workspace:*' } }),
    named('secret', {}, false),
    ...['peer', 'maybe', 'optional', 'dev', 'older', 'bundled'].map((name) => named(name)),
    named('app', {
      dependencies: { direct: '^1.0.0', secret: '1.0.0', older: '^0.9.0', bundled: '1' },
      bundleDependencies: ['bundled'],
      peerDependencies: { peer: '1', maybe: '1' },
      peerDependenciesMeta: { maybe: { optional: true } },
      optionalDependencies: { optional: '1' },
      devDependencies: { dev: '1' },
    }),
  ];
  t.equal(namesOf(siblingsOf(members.at(-1).manifest, members)), 'peer deep direct optional');
});

t.test('build tools come first, unless they depend on what they build', async (t) => {
  const members = [
    named('a', { devDependencies: { tool: '*', tester: '*' } }),
    named('tester', { dependencies: { a: '*' } }),
    named('tool'),
  ];
  t.equal(namesOf(inDependencyOrder(members)), 'tool a tester');
});
