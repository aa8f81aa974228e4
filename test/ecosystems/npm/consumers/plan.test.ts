// Which hosts a release runs on. These are dry runs, so no host is fetched.
import t from 'tap';
import { locateProject } from '../../../../src/ecosystems/project.js';
import { promisedNodes, promisesRuntime } from '../../../../src/ecosystems/npm/read/runtimes.js';
import { ECOSYSTEMS } from '../../../../src/ecosystems/table.js';
import { loadCases } from '../../../../src/plan/config/cases.js';
import { hostLabel } from '../../../../src/plan/hosts.js';
import { planWork } from '../../../../src/plan/work.js';
import { caseFile, GREETING, greet } from '../../../support/releases.js';
import { treeOf } from '../../../support/trees.js';
import { tempFolder } from '../../../support/world.js';

async function plan(t, manifest, files, hosts) {
  const project = await locateProject({ cwd: tempFolder(t, files) });
  const { families } = await loadCases(project);
  const subject = treeOf(t, greet(manifest));
  const planned = await planWork({
    ecosystems: ECOSYSTEMS,
    subject,
    companions: [],
    config: project.config,
    families,
    hosts,
  });
  const { claims, setups } = planned.work;
  const specsOf = (id) => claims.filter((claim) => claim.id === id).map(({ setup }) => setups[setup].host);
  const hostsOf = (id) => specsOf(id).map((spec) => hostLabel(spec).replace(/@\d+\.\d+\.\d+$/, ''));
  return { ...planned, specsOf, hostsOf };
}

t.test('the Node lines that engines promises', async (t) => {
  const rows = [
    [undefined, []],
    ['not a range', []],
    ['>=10', [18, 26]],
    ['*', [18, 26]],
    ['^20.19.0 || >=22.12.0', [20, 26]],
    ['18 || 20 || 22', [18, 22]],
    ['>=20 <23', [20, 22]],
    ['22.x', [22]],
    ['<18', []],
    ['>=30', [30]],
  ];
  for (const [node, want] of rows)
    t.strictSame(promisedNodes(treeOf(t, greet({ engines: { node } }))), want, String(node));
});

t.test('what promises Bun', async (t) => {
  const promises = (manifest, files = {}) => promisesRuntime(treeOf(t, greet(manifest, files)), 'bun');
  t.equal(promises({}), false);
  t.equal(promises({ keywords: ['bundler'], exports: { bun: null, default: './index.js' } }), false);
  t.equal(promises({}, { 'cli.js': '#!/usr/bin/env bundle' }), false);
  t.equal(promises({ engines: { bun: '>=1' } }), true);
  t.equal(promises({ exports: { '.': { import: { bun: './index.js' } } } }), true);
  t.equal(promises({}, { 'cli.js': '#!/usr/bin/env -S bun --smol' }), true);
});

t.test('with no config the host is npm, and the others are named', async (t) => {
  const { hostsOf, otherHosts } = await plan(t, { engines: { node: '20 || 22' } });
  t.strictSame(hostsOf('host/lifecycle'), ['npm']);
  t.strictSame(otherHosts, ['pnpm', 'yarn', 'bun', 'deno', 'node@20', 'node@22']);
});

t.test('`all`, as a flag and in the config, takes in the cases too', async (t) => {
  const all = ['npm', 'pnpm', 'yarn', 'bun', 'deno', 'node@20', 'node@22'];
  const cases = {
    'cases/greeting.yaml': GREETING,
    'cases/own.yaml': caseFile({
      yarn: { run: 'greet', hosts: ['yarn'] },
      nodes: { run: 'greet', hosts: ['node'] },
    }),
  };
  for (const [files, flags] of [[cases, ['all']], [{ ...cases, 'proof.yaml': 'hosts: [all]' }]]) {
    const { hostsOf, otherHosts } = await plan(t, { engines: { node: '20 || 22' } }, files, flags);
    t.strictSame(['host/bins', 'greeting/by-name', 'own/yarn', 'own/nodes'].map(hostsOf), [
      all,
      all,
      ['yarn'],
      ['node@20', 'node@22'],
    ]);
    t.strictSame(otherHosts, []);
  }
});

t.test('a custom host keeps a name that is now built in', async (t) => {
  const config =
    "hosts: [all, { name: pnpm, install: 'true', network: true }, { name: node, install: 'true' }]";
  const { specsOf } = await plan(t, { engines: { node: '>=20' } }, { 'proof.yaml': config });
  t.strictSame(
    specsOf('host/lifecycle')
      .filter(({ name }) => /pnpm|node/.test(name))
      .map(({ name, version, commands, network }) => [name, version, commands.install, network]),
    [
      ['pnpm', undefined, 'true', true],
      ['node', undefined, 'true', undefined],
    ],
  );
});

t.test("a Node's folder stays out of what is stored", async (t) => {
  const { work, hostPaths } = await plan(
    t,
    {},
    { 'proof.yaml': 'hosts: [{ name: node, version: 22, path: /opt/own }]' },
    ['node@22', 'node@24'],
  );
  t.strictSame(
    [...hostPaths].map(([setup, path]) => [work.setups[setup].host.version, path]),
    [['22', '/opt/own']],
  );
  t.notMatch(JSON.stringify(work), '/opt/own');
});

t.test('refusals', async (t) => {
  const rows = [
    ['hosts: [pnpm@10]', /pnpm@10 is not an exact version/],
    ['hosts: [node@lts]', /node@lts is not an exact version/],
    ['hosts: [{ name: bun, path: /opt }]', /proof\.yaml:1.*"bun" takes no "path"/],
    ['hosts: [{ name: yarn, network: true }]', /proof\.yaml:1.*own "install" takes "network"/],
    ["hosts: [{ name: npm, install: 'true' }]", /"npm" takes no "install"/],
    ["hosts: [{ name: deno, invoke: 'true' }]", /"deno" has no "install"/],
  ];
  for (const [config, message] of rows)
    await t.rejects(plan(t, {}, { 'proof.yaml': config }), { message }, config);
});

t.test('a case that names a bundler is refused before anything runs', async (t) => {
  const files = { 'cases/a.yaml': caseFile({ one: { run: 'greet', hosts: ['webpack'] } }) };
  await t.rejects(plan(t, {}, files), {
    message: /^cases.a.yaml:2: the host webpack runs only its built-in cases$/,
  });
});
