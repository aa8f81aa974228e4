import { join } from 'node:path';
import t from 'tap';
import { npmPackage } from '../../../support/packages.js';
import { registry } from '../../../support/registry.js';
import { family, prove, troubles } from '../../../support/results.js';
import { world } from '../../../support/world.js';

const findingsOf = ({ results }, id) => results[id].observed_evidence.findings;
const ENTRIES = ['--only', 'host/entries'];

t.test('of `with`, the release sees only the named packages that it declares', async (t) => {
  const { publish, env } = await registry(t);
  for (const name of ['brought', 'shared', '@deep/brought']) publish(name);
  publish('dep', { dependencies: { shared: '1' } });
  const needing = (name) => ({
    'index.js': `require('${name}'); require('shared');`,
    'cli.js': '#!/bin/sh\necho tool',
  });
  publish('tool', { dependencies: { brought: '1', shared: '1' }, bin: 'cli.js' }, needing('brought'));
  publish('peer', { dependencies: { '@deep/brought': '1', shared: '1' } }, needing('@deep/brought'));
  const names = ['dep', 'shared', 'peer', 'tool', 'brought', '@deep/brought'];
  const sees = `${JSON.stringify(names)}.filter((name) => { try { return require(name) } catch {} }).join()`;
  const fields = {
    files: ['*.js'],
    dependencies: { dep: '1' },
    peerDependenciesMeta: { peer: { optional: true } },
    scripts: { postinstall: 'node setup.js' },
  };
  const printing = (run, equals) => ({ run, expect: { stdout: { equals } } });
  const user = world(t, {
    ...npmPackage(fields, {
      'index.js': `module.exports = ${sees};`,
      'setup.js': `require('fs').writeFileSync('seen.json', JSON.stringify(${sees}));`,
    }),
    'proof.yaml': "with: ['npm:tool@1', 'npm:peer@1']",
    'cases/a.yaml': family({
      release: printing(['node', '-p', 'require("demo")'], 'dep,shared,peer'),
      script: printing(['node', '-p', 'require("demo/seen.json")'], 'dep,shared,peer'),
      case: printing(['node', '-p', `require("demo"); ${sees}`], names.join()),
      command: printing('node -e "require(\'demo\')" && tool', 'tool'),
    }),
  });
  for (const isolation of ['auto', 'process']) {
    const flags = ['--layer', 'host', '--layer', 'behavior', '--isolation', isolation];
    const proved = await prove(user, flags, { env });
    t.strictSame([Object.keys(proved.gists).length, troubles(proved)], [7, {}], isolation);
  }
});

t.test(
  "a member is installed with its root's registries, and with none of the user's other settings",
  async (t) => {
    const [open, own] = [await registry(t), await registry(t)];
    open.publish('fresh');
    own.publish('@own/core');
    own.answers.set(
      '@own/core',
      ({ headers }, response) => headers.authorization !== 'Bearer abc' && response.writeHead(401).end(),
    );
    const user = world(t, {
      'package.json': { private: true, workspaces: ['app'] },
      '.npmrc': `@own:registry=${own.url}/\n${own.url.slice('http:'.length)}/:_authToken=\${OWN_TOKEN}`,
      'home/.npmrc': 'min-release-age=7',
      'app/package.json': { name: 'app', version: '1.0.0', dependencies: { fresh: '1', '@own/core': '1' } },
      'app/index.js': 'require("fresh"); require("@own/core");',
    });
    const env = { ...open.env, HOME: join(user.dir, 'home'), OWN_TOKEN: 'abc' };
    t.strictSame((await prove(user, ENTRIES, { cwd: 'app', env })).gists, { 'host/entries': 'pass' });
    t.strictSame((await prove(user, ['npm:fresh@1.0.0', ...ENTRIES], { env })).gists, {
      'host/entries': 'pass',
    });
  },
);

t.test('npm-shrinkwrap.json holds, as it does for a package from a registry', async (t) => {
  const { publish, env } = await registry(t);
  const resolved = publish('dep', {}, { 'index.js': 'throw new TypeError("old")' });
  publish('dep', { version: '1.1.0' });
  const dependencies = { dep: '^1.0.0' };
  const packages = { '': { dependencies }, 'node_modules/dep': { version: '1.0.0', resolved } };
  const files = { 'index.js': 'require("dep")', 'npm-shrinkwrap.json': { lockfileVersion: 3, packages } };
  const proved = await prove(world(t, npmPackage({ dependencies }, files)), ENTRIES, { env });
  const isFollowed = parseInt(proved.results['host/entries'].host_and_version.version) < 12;
  t.equal(proved.gists['host/entries'], isFollowed ? 'fail load-throws' : 'pass');
});

t.test('a release that works only once its install script has run is told so', async (t) => {
  const withScript = (source) =>
    npmPackage(
      { scripts: { postinstall: 'node build.js' } },
      { 'build.js': 'require("fs").writeFileSync("built.js", "")', 'index.js': source },
    );
  const needy = await prove(world(t, withScript('require("./built.js")')), ENTRIES);
  t.hasStrict(findingsOf(needy, 'host/entries'), [{ code: 'needs-install-script', severity: 'warning' }]);
  const free = await prove(world(t, withScript('')), ENTRIES);
  t.strictSame(findingsOf(free, 'host/entries'), []);
  t.match(free.results['host/entries'].untested_boundary.join(), /install scripts of demo were approved/);
});

t.test("npm 12's refusal of a URL is a finding, whatever the user allows", async (t) => {
  const { publish, env } = await registry(t);
  publish('middle', { dependencies: { far: publish('far').replace('127.0.0.1', 'localhost') } });
  const user = world(t, {
    ...npmPackage({ dependencies: { middle: '1' } }),
    'home/.npmrc': 'allow-remote=all',
  });
  const on = (host, options) => prove(user, ['--only', 'host/lifecycle', '--host', host], options);
  // The first use of each npm downloads it, from the real registry.
  const local = { env: { ...env, no_proxy: '127.0.0.1,localhost', HOME: join(user.dir, 'home') } };
  for (const host of ['npm@11.6.2', 'npm@12.2.3'])
    await prove(world(t, npmPackage()), [...ENTRIES, '--host', host]);
  t.hasStrict(findingsOf(await on('npm@11.6.2', local), 'host/lifecycle'), [
    { code: 'install-outside-registry', severity: 'warning' },
  ]);
  t.strictSame((await on('npm@12.2.3', local)).gists, { 'host/lifecycle': 'fail install-refused' });
});
