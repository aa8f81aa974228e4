import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { testCommand } from '../../src/commands/init/suite.js';
import { planRelease } from '../../src/commands/shared/plan-release.js';
import { locateProject } from '../../src/ecosystems/project.js';
import { defines } from '../../src/publish/export/recorded-work.js';
import { entry, tgz } from '../support/archives.js';
import { caseFile } from '../support/releases.js';
import { tempFolder, world } from '../support/world.js';

const MANIFEST = { name: 'sums', version: '1.0.0', devDependencies: { ava: '^6.0.0' } };

/** A project with one suite. Its release is an archive, so that nothing has to be packed. */
function project(t, more = {}, files = {}) {
  const user = world(t, {
    'package.json': MANIFEST,
    'sums.tgz': tgz(entry('package/package.json', { body: JSON.stringify(MANIFEST) })),
    'test/a.js': 'one();\ntwo();\n',
    'cases/s.yaml': caseFile({ tests: { suite: ['test/**', 'test.js'], run: 'ava', ...more } }),
    ...files,
  });
  async function plan() {
    const options = { cwd: user.dir, subject: 'sums.tgz' };
    const loading = { scratch: tempFolder(t), scripts: false };
    const { work } = await planRelease(await locateProject(options), options, loading);
    return { work, claims: work.claims.filter(({ id }) => id === 's/tests') };
  }
  return { ...user, plan, digest: async () => (await plan()).claims[0].case };
}

t.test('the digest follows the tests and the declared tools, and not the checkout', async (t) => {
  const user = project(t);
  const first = await user.digest();
  user.write({ 'test/a.js': 'one();\r\ntwo();\r\n', 'node_modules/ava/package.json': { version: '6.1.0' } });
  chmodSync(join(user.dir, 'test/a.js'), 0o755);
  const { work, claims } = await user.plan();
  t.strictSame([claims[0].case, work.dev_versions], [first, { ava: '6.1.0' }]);
  t.equal(defines(work, claims[0]), true, 'a replay takes files with CRLF and execute bits');
  work.fixtures[work.cases[first].fixture][0].base64 = '';
  t.equal(defines(work, claims[0]), false);

  user.write({ 'package.json': { ...MANIFEST, devDependencies: { ava: '^7.0.0' } } });
  t.strictSame((await user.plan()).work.dev_versions, {}, 'an install that is out of date is passed over');
  const second = await user.digest();
  user.write({ 'test.js': '' });
  t.equal(new Set([first, second, await user.digest()]).size, 3);
});

t.test('a suite runs on the hosts that can take it', async (t) => {
  const hostsWith = async (hosts) =>
    (await project(t, {}, { 'proof.yaml': `hosts: ${hosts}` }).plan()).claims.map(({ host }) => host);
  t.strictSame(await hostsWith('[npm, pnpm, node@22]'), ['npm', 'node']);
  t.strictSame(await hostsWith('[pnpm]'), ['npm']);
});

t.test('a suite that cannot work is refused', async (t) => {
  const refusals = [
    [{ suite: 'spec/**' }, 'the suite of "tests" matches no file'],
    [{ suite: '../test/**' }, 'the glob "../test/**" does not name files of the project'],
    [{ suite: 'test\\*.js' }, 'the glob "test\\*.js" does not name files of the project'],
    [{ layer: 'package' }, 'a suite needs the installed release'],
    [{ run: undefined, prompt: 'Test it.' }, 'a suite needs `run`'],
    [{ hosts: ['pnpm'] }, 'the host pnpm cannot run a suite'],
  ];
  for (const [more, message] of refusals) {
    const error = await project(t, more)
      .plan()
      .catch((error) => error);
    t.equal(error.message.replace(/^cases\/s\.yaml:\d+: /, ''), message);
  }
});

t.test('init takes the part of scripts.test that runs tests', async (t) => {
  const commands = [
    [{ test: 'xo && ava && tsd' }, 'ava'],
    [{ test: 'c8 --100 mocha --bail test/' }, 'mocha --bail test/'],
    [
      { test: 'npm run lint && pnpm unit', lint: 'eslint jest.config.js', unit: 'vitest run --coverage' },
      'vitest run',
    ],
    [{ test: 'NODE_OPTIONS=--experimental-vm-modules jest' }, 'NODE_OPTIONS=--experimental-vm-modules jest'],
    [{ test: 'tsc && node --import tsx --test' }, 'node --import tsx --test'],
    [{ test: 'standard && node test.js' }, 'node test.js'],
    [{ test: 'standard && tape test/*.js' }, 'tape test/*.js'],
    [{ test: 'uvu' }, 'uvu'],
    [{ test: 'npm run test' }, 'npm run test'],
  ];
  t.strictSame(
    commands.map(([scripts]) => testCommand(new Map(Object.entries(scripts)))),
    commands.map(([, command]) => command),
  );
});
