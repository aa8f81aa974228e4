// What can stand in the way of the main job, through the command.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { exact } from '../support/exact.js';
import { caseFile, greet, GREETING, outcomes } from '../support/releases.js';
import { world } from '../support/world.js';

t.test('a build that the gate does not run is pointed out', async (t) => {
  const scripts = { prepack: 'echo built > built.txt', postpack: 'rm built.txt' };
  const { cli } = world(t, greet({ scripts }));
  await cli(['run', '--layer', 'package']);
  t.match(await cli(['gate']), { code: 1, stdout: /removed built\.txt.*pack --out/ });
});

t.test('with no registry, the harness is blamed and a later run supersedes that', async (t) => {
  const { cli, root } = world(t, greet({ dependencies: { ms: '2.1.3' } }));
  const env = { npm_config_offline: 'true', npm_config_cache: join(root, 'empty-cache') };
  const offline = await cli(['run', '--json'], { env });
  t.equal(offline.code, 2);
  t.match(offline.json.error, { code: exact('harness'), next: 'says nothing about the release' });
  t.hasStrict(outcomes(offline.json), { 'package/manifest': 'pass', 'host/lifecycle': 'harness' });
  t.notOk(Object.values(outcomes(offline.json)).includes('fail'));
  t.equal((await cli(['gate'])).code, 1);

  t.equal((await cli(['run'])).code, 0);
  t.equal((await cli(['gate'])).code, 0);
});

t.test('what cannot be run is refused before anything is appended', async (t) => {
  const typo = caseFile({ one: { run: 'greet', expect: { stdotu: { contains: 'x' } } } });
  const { cli, write, ledger } = world(t, greet({}, { 'cases/greeting.yaml': typo }));
  t.match(await cli(['run']), { code: 2, stderr: /cases\/greeting\.yaml:7[^]*stdout/ });

  write({ 'cases/greeting.yaml': GREETING });
  t.match(await cli(['run', '--only', 'greting/*']), { code: 2, stderr: 'matches no case' });
  t.match(await cli(['run', '--shard', '3/2']), { code: 2, stderr: 'I from 1 to N' });
  t.match(await cli(['run', '--host', 'nmp']), { code: 2, stderr: 'Did you mean npm?' });
  t.match(await cli(['run', '--dry-run']), { code: 0, stdout: 'greeting/by-name on npm' });
  t.notOk(existsSync(ledger));
});
