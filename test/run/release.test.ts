// The main job, through the command, on real npm.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { PRODUCT_ROOT } from '../../src/core/product.js';
import { validatorFor } from '../../src/core/validators.js';
import { claimOf, greet, GREETING, recordOf } from '../support/releases.js';
import { world } from '../support/world.js';

const reasonsOf = ({ claims }) => [...new Set(claims.map(({ reason }) => reason.split(':')[0]))];

t.test('a published release is proved, for its own bytes only', async (t) => {
  const { dir, cli, exec } = world(t);
  cpSync(join(PRODUCT_ROOT, 'examples/semver'), dir, { recursive: true });
  const run = await cli(['run', 'npm:semver@7.6.3', '--json']);
  t.equal(run.code, 0, run.stderr);
  t.strictSame(new Set(run.json.records.map(({ layer, kind }) => `${layer} ${kind}`)).size, 6);
  t.ok(run.json.records.every(validatorFor('result')));
  t.hasStrict(recordOf(run.json, 'ranges/satisfies'), {
    result: 'pass',
    observed_evidence: { control: 'failed' },
  });
  t.match(await cli(['gate', 'npm:semver@7.6.3']), { code: 0, stdout: 'The gate is open' });
  t.match((await cli(['audit', '--json'])).json, { ok: true, intact: true, trusted: true });

  await exec('npm', ['pack', 'semver@7.6.3']);
  t.equal((await cli(['gate', 'semver-7.6.3.tgz'])).code, 0, 'the same release as a download');
  const older = await cli(['gate', 'npm:semver@7.6.2', '--json']);
  t.equal(older.code, 1);
  t.strictSame(reasonsOf(older.json), ['stale']);
});

t.test('a file that is left out of the tarball fails', async (t) => {
  const { cli, exec } = world(
    t,
    greet({ main: undefined, files: ['cli.js'] }, { 'cases/greeting.yaml': GREETING }),
  );
  t.match(await exec('node', ['cli.js', 'Ada']), { code: 0 }, 'it works in its working tree');
  const { code, stdout } = await cli(['run']);
  t.equal(code, 1);
  t.match(stdout, /FAIL +package\/imports[^]*index\.js[^]*fix:/);
  t.match(stdout, /FAIL +greeting\/by-name[^]*expected +0\n +observed +1/);
  t.match(stdout, "| Error: Cannot find module './index.js'", 'the cause of a crash, not its stack');
  t.match(stdout, /Untested +\d+ things[^]*\nFailures\n/, 'failures come last');
  t.notMatch(stdout, '\u001b', 'a pipe gets no colour');
  t.hasStrict(claimOf((await cli(['gate', '--json'])).json, 'greeting/by-name'), { status: 'failed' });
});

t.test('an edit makes the evidence stale, and the gate says what changed', async (t) => {
  const { cli, write, read } = world(t, greet({ files: ['*.js'] }, { 'cases/greeting.yaml': GREETING }));
  t.strictSame(reasonsOf((await cli(['gate', '--json'])).json), ['missing']);
  t.equal((await cli(['run'])).code, 0);

  write({ 'cases/greeting.yaml': `# A comment changes nothing.\n${GREETING}` });
  t.equal((await cli(['gate'])).code, 0);

  write({ 'cases/greeting.yaml': GREETING.replaceAll('Ada', 'Grace') });
  const stale = (await cli(['gate', '--json'])).json.claims.filter(({ status }) => status !== 'verified');
  t.hasStrict(stale, [{ id: 'greeting/by-name', status: 'unverified', reason: 'stale: the case changed' }]);
  t.equal(stale.length, 1);

  write({ 'cases/greeting.yaml': GREETING, 'index.js': `${read('index.js')}// edited\n` });
  t.match(await cli(['gate']), { code: 1, stdout: 'stale: the subject changed (edited index.js)' });
});
