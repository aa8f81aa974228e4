import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { PRODUCT_ROOT } from '../../../src/core/product.js';
import { audit, merge } from '../../../src/index.js';
import { exact } from '../../support/exact.js';
import { answersOf } from '../../support/exports.js';
import { freshHome } from '../../support/ledgers.js';
import { tempFolder } from '../../support/world.js';

freshHome(t);
const fixture = (name) => join(PRODUCT_ROOT, 'test/fixtures/v1', name);
const options = { cwd: tempFolder(t), trust: [fixture('owner.pub')] };

t.test('the ledger of format 1', async (t) => {
  const answer = await audit({ ...options, source: fixture('export/ledger') });
  t.strictSame(answersOf(answer), { ok: true, intact: true, trusted: true, supported: null });
  t.equal(answer.checkpoint, readFileSync(fixture('export/checkpoint'), 'utf8'));
  t.strictSame(
    answer.keys.map(({ role, status }) => `${status} ${role}`),
    ['admitted owner', 'admitted worker', 'admitted reviewer', 'merged owner', 'retired worker'],
  );
  t.match(answer.withheld, {
    length: 1,
    0: { reason: exact('An example of withheld output.'), present: false },
  });
});

t.test('the export of format 1', async (t) => {
  const answer = await audit({
    ...options,
    source: fixture('export'),
    subject: fixture('export/subject.tgz'),
  });
  t.strictSame(answer.findings, []);
  t.strictSame(answersOf(answer), { ok: true, intact: true, trusted: true, supported: true });
  t.strictSame(
    answer.claims
      .filter(({ layer }) => layer === 'behavior')
      .map(({ id, status, trials }) => [id, status, trials]),
    [
      ['greeting/by-name', 'verified', 2],
      ['greeting/no-name', 'verified', 1],
      ['greeting/shouts', 'waived', 1],
      ['greeting/polite', 'verified', 1],
    ],
  );
  t.hasStrict(answer.export.history, [{ id: 'greeting/by-name', why: 'other-bytes' }]);
});

t.test('the archive of format 1, whose release failed', async (t) => {
  const answer = await audit({ ...options, source: fixture('failed.tgz') });
  t.strictSame(answersOf(answer), { ok: false, intact: true, trusted: true, supported: false });
  const since = join(tempFolder(t, { kept: answer }), 'kept');
  t.match(await audit({ ...options, source: fixture('export'), since }), { ok: true, since: answer.size });
});

t.test('they merge into a new ledger', async (t) => {
  t.match(await merge({ ...options, sources: [fixture('failed.tgz'), fixture('export')] }), { ok: true });
  t.match(await audit({ cwd: options.cwd }), { ok: true, releases: { length: 2 } });
});
