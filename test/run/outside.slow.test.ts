// What a check reads besides the subject's bytes has to move its claim, and only when it matters.
import t from 'tap';
import { claimOf, greet, notes } from '../support/releases.js';
import { world } from '../support/world.js';

function statusIn({ cli }, id) {
  return async () => claimOf((await cli(['gate', '--json'])).json, id).reason.split(':')[0];
}

t.test('a git tag', async (t) => {
  const user = world(t, greet());
  const status = statusIn(user, 'package/versions');
  const run = () => user.cli(['run', '--only', 'package/versions']);
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'One']]) user.git(...args);
  await run();

  user.git('tag', 'v2.0.0');
  t.equal(await status(), 'stale', 'a wrong tag does not ride on an earlier pass');
  t.equal((await run()).code, 1);
  t.equal(await status(), 'failed');

  user.git('tag', '-d', 'v2.0.0');
  user.git('tag', 'v1.0.0');
  t.equal(await status(), 'verified', 'the failure goes with the tag');
});

t.test('a case file, which a tree leaves out', async (t) => {
  const config = 'require: { layers: [package] }\npackage: { private_patterns: ["corp[.]internal"] }\n';
  const user = world(t, notes({ 'proof.yaml': config, 'cases/c.yaml': 'cases: []\n' }));
  const status = statusIn(user, 'package/privacy');
  await user.cli(['run']);

  user.write({ 'cases/c.yaml': 'cases: [] # db.corp.internal\n' });
  t.equal(await status(), 'stale');
  t.equal((await user.cli(['run'])).code, 1);
  t.equal(await status(), 'failed');

  user.write({ 'cases/c.yaml': 'cases: [] # a database\n' });
  t.equal(await status(), 'verified');
});
