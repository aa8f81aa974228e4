// What the registry serves changes from day to day.
import { join } from 'node:path';
import t from 'tap';
import { needs } from '../../support/needs.js';
import { registry } from '../../support/registry.js';
import { family } from '../../support/results.js';
import { world } from '../../support/world.js';

t.test('a dependency that is published late, and then moves', needs('bwrap'), async (t) => {
  const { publish, env } = await registry(t);
  const user = world(t, {
    'package.json': {
      name: 'app',
      version: '1.0.0',
      license: 'MIT',
      files: ['index.js'],
      dependencies: { core: '^1.0.0' },
    },
    'index.js': "module.exports = require('core');\n",
    'README.md': '# app\n',
    LICENSE: 'MIT\n',
    'cases/use.yaml': family({
      loads: { run: `node -p "require('app')"`, expect: { stdout: { equals: 'core' } } },
      'no-inside': {
        kind: 'negative',
        run: `node -e "require('app')()"`,
        expect: { exit: 1, stderr: { contains: 'not a function' } },
      },
    }),
  });
  const cli = (...args) => user.cli(args, { env });
  t.equal((await cli('run')).code, 1);
  publish('core');
  const rerun = await cli('run');
  t.equal(rerun.code, 0, rerun.stderr);
  const { ok, history, claims } = (await cli('gate', '--json')).json;
  t.strictSame([ok, [...new Set(history.map(({ why }) => why))]], [true, ['superseded']]);
  t.match(
    claims.find(({ id }) => id === 'use/loads').untested.join(),
    'in a range may resolve otherwise later',
  );

  const proof = join(user.root, 'proof');
  await cli('export', '--out', proof);
  publish('core', { version: '1.1.0' }, { 'index.js': 'throw new Error("broken");' });
  const { code, stdout } = await user.cli(['replay', proof, '--only', 'use/loads'], {
    env: { ...env, npm_config_cache: join(user.root, 'cache') },
  });
  t.equal(code, 1);
  t.match(stdout, 'core on npm: recorded 1.0.0, here 1.1.0');
});
