import { cpSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { exact } from '../support/exact.js';
import { fileAt, newSigner } from '../support/ledgers.js';
import { SAVED_AS } from '../support/saved-as.js';
import { world } from '../support/world.js';

/** Appends one record through the command. */
function grow(user, ...flags) {
  user.write({ 'next.pem': newSigner().key.pem });
  return user.cli(['key', 'add', 'next.pem', '--json', ...flags]);
}

async function audit(user, ...flags) {
  const { code, json } = await user.cli(['audit', '--json', ...flags]);
  return { code, ...json };
}

t.test('--since takes a checkpoint however it was saved', async (t) => {
  const user = world(t);
  await grow(user);
  t.match(await user.cli(['audit']), { code: 0, stdout: 'A rollback cannot be ruled out' });
  const { stdout, json } = await user.cli(['audit', '--json']);
  await grow(user);
  const kept = {
    'the output of audit --json': stdout,
    'that output in UTF-16': SAVED_AS['UTF-16LE, as PowerShell redirects'](stdout),
    'a note': json.checkpoint,
    "a note's body": json.checkpoint.split('\n\n')[0],
    'a seal': JSON.stringify({ checkpoint: json.checkpoint }),
    'the JSON string that jq prints': `${JSON.stringify(json.checkpoint)}\n`,
    ...Object.fromEntries(
      Object.entries(SAVED_AS).map(([how, save]) => [`a note with ${how}`, save(json.checkpoint)]),
    ),
  };
  for (const [name, content] of Object.entries(kept)) {
    user.write({ 'kept é': content });
    t.match(await audit(user, '--since', 'kept é'), { code: 0, size: 3, since: 2 }, name);
  }
  for (const content of ['', '{}', '{"checkpoint":null}', 'not a note\n', json.checkpoint.slice(0, 60)]) {
    user.write({ kept: content });
    t.match(await audit(user, '--since', 'kept'), {
      code: 2,
      error: { code: exact('checkpoint-invalid'), message: /^kept / },
    });
  }
  t.hasStrict(await audit(user, '--since', 'absent'), { code: 2, error: { code: 'file-unreadable' } });
});

t.test('a stranger sees a rollback only against a kept checkpoint', async (t) => {
  const [user, auditor] = [world(t), world(t)];
  await grow(user);
  await grow(user);
  const { checkpoint, sealer } = await audit(user);
  rmSync(fileAt(user.ledger, 2));
  auditor.write({ kept: checkpoint });
  t.match(await audit(auditor, user.ledger, '--trust', sealer), { code: 0 });
  t.hasStrict(await audit(auditor, user.ledger, '--trust', sealer, '--since', 'kept'), {
    code: 1,
    intact: false,
    findings: [{ code: 'ledger-rolled-back', index: 2 }],
  });
});

t.test('this machine remembers a ledger', async (t) => {
  const user = world(t);
  await grow(user);
  await grow(user);
  rmSync(fileAt(user.ledger, 2));
  const refusal = { code: 'ledger-rolled-back', next: /--accept-rollback/ };
  t.match(await audit(user), { code: 1, intact: false, findings: [exact(refusal)] });
  t.match(await audit(user), { code: 1 }, 'looking does not make it forget');
  symlinkSync(user.ledger, join(user.dir, 'link'));
  t.match(await audit(user, 'link'), { code: 1 }, 'nor does another path to the folder');
  t.match(await user.cli(['log']), { code: 1, stderr: /rolled back/ });
  t.match(await grow(user), { code: 1, json: { error: exact(refusal) } });

  t.match(await audit(user, '--accept-rollback'), { code: 0, size: 2 });
  t.match(await grow(user), { code: 0, json: { index: 2 } });

  rmSync(join(user.dir, '.proofledger'), { recursive: true });
  t.match(
    await grow(user),
    { code: 1, json: { error: exact(refusal) } },
    'deleting it all is a rollback too',
  );
  t.match(await user.cli(['audit', '--accept-rollback']), { code: 0, stdout: /starts a new one/ });
  t.match(await grow(user), { code: 0, json: { index: 1 } });
});

t.test('the memory is only a cache', async (t) => {
  const [user, laptop] = [world(t), world(t)];
  await grow(user);
  cpSync(join(user.home, 'keys'), join(laptop.home, 'keys'), { recursive: true });
  t.match(await grow(laptop, '--ledger', user.ledger), { json: { index: 2 } }, 'it may be absent');
  t.match(await grow(user), { json: { index: 3 } }, 'or behind');
  const folder = join(user.home, 'ledgers');
  for (const name of readdirSync(folder)) writeFileSync(join(folder, name), 'torn\n{"head":');
  t.match(await grow(user), { json: { index: 4 } }, 'or torn');
  t.match(await audit(laptop, user.ledger), { code: 0, size: 5 });
});

t.test('a folder that holds other things is no ledger', async (t) => {
  const user = world(t, { 'notes/todo.txt': 'keep me' });
  t.hasStrict(await grow(user, '--ledger', 'notes'), { code: 2, json: { error: { code: 'not-a-ledger' } } });
  t.strictSame(readdirSync(join(user.dir, 'notes')), ['todo.txt']);
  t.hasStrict(await audit(user), { code: 2, error: { code: 'ledger-missing' } });
});
