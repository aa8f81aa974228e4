import { existsSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { sha256 } from '../../src/core/digest.js';
import { evidenceFileName } from '../../src/ledger/layout.js';
import { openWriter } from '../../src/ledger/writer.js';
import { loadSigner } from '../../src/ledger/signing/signer.js';
import { appendRun } from '../support/ledgers.js';
import { world } from '../support/world.js';

const LEAKED = sha256('output of leaky\n');

async function leakyLedger(t) {
  const user = world(t);
  process.env.PROOFLEDGER_HOME = user.home;
  const writer = await openWriter(user.ledger, await loadSigner());
  await appendRun(writer, { leaky: 'pass', tidy: 'pass' });
  return { user, writer, path: join(user.ledger, evidenceFileName(LEAKED)) };
}

t.test('a withheld file is gone, and the ledger stays intact and says why', async (t) => {
  const { user, writer, path } = await leakyLedger(t);
  const withhold = () =>
    user.cli(['withhold', LEAKED.slice(0, 12), '--reason', 'It held a token.', '--json']);
  t.hasStrict(await withhold(), {
    code: 0,
    json: { digest: LEAKED, index: 4, records: [{ index: 2, label: 'stdout' }] },
  });
  t.notOk(existsSync(path));
  t.match(await user.cli(['audit']), {
    code: 0,
    stdout: `${LEAKED.slice(0, 12)}  withheld by record 4: It held a token.`,
  });
  t.match(await user.cli(['show', '2']), { code: 0, stdout: 'withheld: It held a token.' });
  t.match(await user.cli(['show', '3']), { code: 0, stdout: 'output of tidy' });
  t.match(await withhold(), { code: 0, json: { index: null } }, 'a second time appends nothing');

  await appendRun(writer, { leaky: 'pass' });
  t.notOk(existsSync(path), 'a later run with the same output does not bring it back');
  t.match((await user.cli(['audit', '--json'])).json, { ok: true, withheld: [{ present: false }] });
});

t.test('what cannot be withheld changes nothing', async (t) => {
  const { user, path } = await leakyLedger(t);
  user.write({ 'ci.pem': (await user.cli(['key', 'show', '--as', 'ci'])).stdout });
  await user.cli(['key', 'add', 'ci.pem']);
  const REFUSED = [
    ['key-not-owner', LEAKED, '--reason', 'x', '--as', 'ci'],
    ['evidence-unknown', sha256('never stored'), '--reason', 'x'],
    ['usage', LEAKED.slice(0, 4), '--reason', 'x'],
    ['usage', LEAKED, '--reason', ' '],
    ['usage', LEAKED],
  ];
  for (const [code, ...args] of REFUSED) {
    t.hasStrict(
      await user.cli(['withhold', ...args, '--json']),
      { code: 2, json: { error: { code } } },
      args.join(' '),
    );
  }
  t.ok(existsSync(path));
  t.match((await user.cli(['audit', '--json'])).json, { ok: true, size: 5, withheld: { length: 0 } });
});
