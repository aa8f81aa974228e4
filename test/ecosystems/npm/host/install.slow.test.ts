import t from 'tap';
import { checkHostCoverage, npmPackage, prove, proveRows } from '../../../support/packages.js';
import { world } from '../../../support/world.js';

const afterInstall = (source) =>
  npmPackage({ scripts: { postinstall: 'node setup.js' } }, { 'setup.js': source });

const rows = [
  ['a workspace: specifier', npmPackage({ dependencies: { other: 'workspace:^1.0.0' } }), ['install-failed']],
  [
    'a version that was never published',
    npmPackage({ dependencies: { semver: '0.0.999' } }),
    ['install-failed'],
  ],
  ['an install script that fails', afterInstall('process.exit(1)'), ['install-script-failed']],
  ['a command that did not ship', npmPackage({ bin: 'gone.js' }), ['command-not-linked']],
];

proveRows(t, 'host/lifecycle', rows);
// The tests beside this one expect the rest, from a registry of their own.
const elsewhere = [
  'install-refused',
  'install-failed-on-host',
  'runtime-limit',
  'install-outside-registry',
  'optional-not-published',
  'needs-install-script',
];
checkHostCoverage(t, /^(?!load-|bin-|types-)/, [...rows, ['', {}, elsewhere]]);

t.test('an install script that lacks only the network gives a partial result', async (t) => {
  const offline = afterInstall('throw new Error("getaddrinfo EAI_AGAIN downloads.invalid")');
  t.hasStrict(await prove(t, 'host/lifecycle', offline), { exit: 0, result: 'partial', reason: 'network' });
});

t.test('a package for another platform gives a partial result', async (t) => {
  const foreign = npmPackage({ os: [`!${process.platform}`] });
  t.hasStrict(await prove(t, 'host/lifecycle', foreign), { exit: 0, result: 'partial', reason: 'not-shown' });
});

t.test('what an install script builds reaches every case', async (t) => {
  const files = npmPackage(
    { main: 'built.js', scripts: { install: 'node build.js' } },
    { 'build.js': 'require("fs").writeFileSync("built.js", "exports.a = 1")' },
  );
  const { code, json } = await world(t, files).cli(['run', '--json', '--layer', 'host']);
  t.equal(code, 0);
  t.strictSame(
    json.records.map(({ result }) => result),
    ['pass', 'pass', 'pass'],
  );
});
