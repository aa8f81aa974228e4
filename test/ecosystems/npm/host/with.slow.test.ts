import { join } from 'node:path';
import t from 'tap';
import { exact } from '../../../support/exact.js';
import { installManagers, pathWith } from '../../../support/package-managers.js';
import { family, prove, troubles } from '../../../support/results.js';
import { world } from '../../../support/world.js';

const CORE = '@proofledger-test/unpublished-core';
const library = (name, more = {}) => ({
  name,
  version: '1.0.0',
  type: 'module',
  exports: './index.js',
  ...more,
});
const printing = (name) => [
  'node',
  '--input-type=module',
  '-e',
  `console.log((await import('${name}')).word)`,
];

t.test('a pnpm workspace package is proved with its unpublished sibling, and only so', async (t) => {
  const pnpm = join(await installManagers(t, 'pnpm@10'), 'pnpm/bin/pnpm.cjs');
  const user = world(t, {
    'package.json': { private: true },
    'pnpm-workspace.yaml': 'packages: [app, core]',
    'core/package.json': library(CORE),
    'core/index.js': "export const word = 'core';",
    'app/package.json': library('app', { dependencies: { [CORE]: 'workspace:^' }, files: ['index.js'] }),
    'app/index.js': `export { word } from '${CORE}';`,
  });
  const inApp = { cwd: 'app', env: { PATH: pathWith(t, 'pnpm', pnpm) } };
  t.match(await user.exec('pnpm', ['install'], inApp), { code: 0 });
  const gate = async (...flags) => {
    const { code, json } = await user.cli(['gate', '--json', ...flags], inApp);
    const { status, reason } = json.claims.find(({ id }) => id === 'host/lifecycle');
    return { code, status, reason };
  };

  const proved = await prove(user, ['--with', '../core'], inApp);
  t.strictSame(troubles(proved), {});
  t.match(proved.results['host/lifecycle'].untested_boundary.join('\n'), `${CORE}@1.0.0`);
  t.hasStrict(await gate('--with', '../core'), { code: 0, status: 'verified' });
  t.hasStrict(await gate(), { code: 0, status: 'verified' }, 'the manifests name the same sibling');

  user.write({ 'app/proof.yaml': 'with: [../core]' });
  t.match(await gate(), { code: 0 }, 'the config names the same sibling');
  user.write({ 'core/index.js': "export const word = 'edited';" });
  t.match(await gate(), { code: 1, status: exact('unverified'), reason: /^stale/ }, 'an edit to the sibling');

  await user.cli(['pack', '--out', '../../app.tgz'], inApp);
  const alone = await prove(user, ['app.tgz', '--only', 'host/lifecycle'], { cwd: '..' });
  t.strictSame(alone.gists, { 'host/lifecycle': 'fail install-failed' });
  t.match(alone.results['host/lifecycle'].observed_evidence.findings, [{ fix: /`with`/ }]);
});

t.test('a peer is there for the cases, and a case that needs only the peer is vacuous', async (t) => {
  const optional = {
    peerDependencies: { [CORE]: '1' },
    peerDependenciesMeta: { [CORE]: { optional: true } },
  };
  const expect = { stdout: { equals: 'core' } };
  const user = world(t, {
    'core/package.json': library(CORE),
    'core/index.js': "export const word = 'core';",
    'app/package.json': library('app', optional),
    'app/index.js': `export { word } from '${CORE}';`,
    'app/cases/a.yaml': family({
      own: { run: printing('app'), expect },
      peers: { run: printing(CORE), expect },
    }),
  });
  const behavior = async (...flags) => (await prove(user, ['app', '--layer', 'behavior', ...flags])).gists;
  t.strictSame(await behavior('--with', 'core'), { 'a/own': 'pass', 'a/peers': 'partial vacuous' });
  t.strictSame(await behavior(), { 'a/own': 'fail', 'a/peers': 'fail' });
});

t.test('what cannot be installed beside the subject is a usage error', async (t) => {
  const user = world(t, {
    'app/package.json': library('app'),
    'app/index.js': '',
    'notes/a.txt': 'no package',
  });
  for (const [companion, message] of [
    ['gone', /no folder or archive gone/],
    ['notes', /notes .*no npm package/],
    ['app', /app@1.0.0 .*the subject's own name/],
  ]) {
    const { code, json } = await user.cli(['run', 'app', '--with', companion, '--json']);
    t.match([code, json.error], [2, { message }], companion);
  }
});
