import { appendFileSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { sha256 } from '../../src/core/digest.js';
import { evidenceFileName } from '../../src/ledger/layout.js';
import { admitKey, retireKey } from '../../src/ledger/members.js';
import { withholdEvidence } from '../../src/ledger/withhold.js';
import { openWriter } from '../../src/ledger/writer.js';
import { exact } from '../support/exact.js';
import { appendRun, editLines, filesOf, freshHome, newSigner } from '../support/ledgers.js';
import { world } from '../support/world.js';

freshHome(t);
const [ada, bo] = [newSigner(), newSigner()];
const pins = (...signers) => signers.flatMap(({ key }) => ['--trust', key.id]);

/** A ledger with one run in it. */
async function source(user, name, signer, outcomes = { [name]: 'pass' }) {
  const writer = await openWriter(join(user.dir, name), signer);
  await appendRun(writer, outcomes);
  return writer;
}

const merge = (user, ...args) => user.cli(['merge', ...args, '--json']);
const audit = async (user) => (await user.cli(['audit', '--json'])).json;
async function results(user) {
  const { stdout } = await user.cli(['log', '--type', 'result', '--json']);
  return stdout
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

t.test('a merge takes in each line unchanged, and once', async (t) => {
  const user = world(t);
  const [one, two] = [await source(user, 'one', ada), await source(user, 'two', bo, { b: 'fail' })];
  t.match(await merge(user, 'one', 'two', 'one', ...pins(ada, bo)), {
    code: 0,
    json: { sources: [{ added: 3 }, { added: 3 }, { added: 0 }] },
  });
  const lines = new Set(filesOf(user.ledger).flat());
  t.ok(
    [one, two].every(({ dir }) =>
      filesOf(dir)
        .flat()
        .every((line) => lines.has(line)),
    ),
  );
  t.match(await audit(user), { ok: true, size: 9, evidence: 2, releases: [{ runs: 2, pass: 1, fail: 1 }] });
  t.hasStrict(await results(user), [
    { signer: ada.key.id, trusted: true },
    { signer: bo.key.id, trusted: true },
  ]);

  await merge(user, 'one', 'two', '.', ...pins(ada, bo), '--trust', (await audit(user)).sealer);
  t.match(await audit(user), { size: 9 }, 'merging again, or a ledger into itself, adds nothing');
  await appendRun(one, { later: 'pass' });
  t.match((await merge(user, 'one', ...pins(ada))).json, { sources: [{ size: 5, added: 2 }] });
  await t.rejects(
    openWriter(user.ledger, ada),
    { code: exact('key-not-admitted') },
    'a merged key cannot append',
  );
});

t.test('one bad source stops the whole merge', async (t) => {
  const user = world(t);
  await source(user, 'good', ada);
  await source(user, 'stranger', bo);
  editLines((await source(user, 'cut', ada, { a: 'fail', b: 'pass' })).dir, 2, (lines) => lines.slice(1));
  appendFileSync(
    join((await source(user, 'edited', ada)).dir, evidenceFileName(sha256('output of edited\n'))),
    '!',
  );
  for (const [name, code] of Object.entries({
    stranger: 'untrusted',
    cut: 'seal-mismatch',
    edited: 'evidence-edited',
  })) {
    const answer = await merge(user, 'good', name, ...pins(ada));
    t.hasStrict(
      answer,
      { code: 1, json: { ok: false, sources: [{ added: 0 }, { findings: [{ code }] }] } },
      name,
    );
  }
  t.match(await user.cli(['merge', 'stranger']), { code: 1, stdout: `--trust ${bo.key.id}` });
  t.hasStrict(await merge(user, 'good', 'absent', ...pins(ada)), {
    code: 2,
    json: { error: { code: 'ledger-missing' } },
  });
  t.notOk(existsSync(user.ledger), 'nothing was written');
});

t.test('a key that is admitted here needs no pin, and gains no role by the detour', async (t) => {
  const user = world(t, { 'ada.pem': ada.key.pem });
  await user.cli(['key', 'add', 'ada.pem']);
  await source(user, 'one', ada);
  t.equal((await merge(user, 'one')).code, 0);
  t.hasStrict(await results(user), [{ signer: ada.key.id, role: 'worker' }]);
  t.hasStrict((await audit(user)).keys, [{ role: 'owner' }, { id: ada.key.id, role: 'worker' }]);

  const two = await source(user, 'two', ada);
  await admitKey(two, bo.key, 'owner');
  await appendRun(await openWriter(two.dir, bo), { b: 'pass' });
  t.match(await merge(user, 'two'), { code: 1, stdout: bo.key.id }, 'nor can a worker vouch for another key');
});

t.test('only an owner merges', async (t) => {
  const user = world(t);
  await source(user, 'one', ada);
  user.write({ 'ci.pem': (await user.cli(['key', 'show', '--as', 'ci'])).stdout });
  await user.cli(['key', 'add', 'ci.pem', '--role', 'reviewer']);
  t.hasStrict(await merge(user, 'one', '--as', 'ci', ...pins(ada)), {
    code: 2,
    json: { error: { code: 'key-not-owner' } },
  });
});

t.test('what a source retired or withheld stays so, through a second merge', async (t) => {
  const [user, next] = [world(t), world(t)];
  const one = await openWriter(join(user.dir, 'one'), ada);
  await admitKey(one, bo.key, 'worker');
  await source(user, 'one', bo);
  await retireKey(one, bo.key.id);
  const digest = sha256('output of one\n');
  await withholdEvidence(one, digest, 'It leaked.');
  await merge(user, 'one', ...pins(ada));
  t.equal((await merge(next, user.dir, '--trust', (await audit(user)).sealer)).code, 0);
  rmSync(one.dir, { recursive: true });

  t.hasStrict(await audit(next), { ok: true, withheld: [{ digest, reason: 'It leaked.', present: false }] });
  const [{ id }] = await results(next);
  t.hasStrict((await next.cli(['show', id, '--json'])).json, {
    signer: bo.key.id,
    trusted: true,
    retired: true,
  });
});
