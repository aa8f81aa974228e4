import { generateKeyPairSync } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { exact } from '../support/exact.js';
import { SAVED_AS } from '../support/saved-as.js';
import { needs } from '../support/needs.js';
import { world } from '../support/world.js';

const privatePem = (type = 'ed25519', options = {}) =>
  generateKeyPairSync(type, options).privateKey.export({ type: 'pkcs8', format: 'pem' });

/** Saves the public key NAME as NAME.pem, and gives its fingerprint. */
async function saveKey(user, name) {
  const { id, pem } = (await user.cli(['key', 'show', '--as', name, '--json'])).json;
  user.write({ [`${name}.pem`]: pem });
  return id;
}

const errorOf = async (user, args, options) => {
  const { code, json } = await user.cli([...args, '--json'], options);
  return { exit: code, ...json.error };
};

t.test('a key is made on first use, outside the project, for its owner alone', async (t) => {
  const user = world(t);
  const shown = await Promise.all([1, 2, 3].map(() => user.cli(['key', 'show'])));
  t.match(shown[0], { code: 0, stdout: /^-----BEGIN PUBLIC KEY-----\n/, stderr: /^SHA256:\S{43}\n$/ });
  t.equal(new Set(shown.map(({ stdout }) => stdout)).size, 1, 'rivals end up with one key');
  t.strictSame(readdirSync(join(user.home, 'keys')), ['default.pem']);
  t.equal(statSync(join(user.home, 'keys/default.pem')).mode & 0o777, 0o600);
  t.strictSame(readdirSync(user.dir), []);
  t.not((await user.cli(['key', 'show', '--as', 'reviewer'])).stdout, shown[0].stdout);
  t.hasStrict(await errorOf(user, ['key', 'show', '--as', '../up']), { exit: 2, code: 'usage' });
});

t.test('its id is what ssh-keygen prints', needs('ssh-keygen'), async (t) => {
  const user = world(t);
  await user.exec('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', 'ssh']);
  const x = Buffer.from(user.read('ssh.pub').split(' ')[1], 'base64').subarray(-32).toString('base64');
  user.write({ 'key.pem': `-----BEGIN PUBLIC KEY-----\nMCowBQYDK2VwAyEA${x}\n-----END PUBLIC KEY-----\n` });
  const { stdout } = await user.exec('ssh-keygen', ['-l', '-f', 'ssh.pub']);
  t.equal((await user.cli(['key', 'add', 'key.pem', '--json'])).json.id, stdout.split(' ')[1]);
});

t.test('$PROOFLEDGER_KEY', async (t) => {
  const user = world(t);
  const pem = privatePem();
  const withKey = (PROOFLEDGER_KEY) => ({ env: { PROOFLEDGER_KEY } });
  const idUnder = async (key) => (await user.cli(['key', 'show', '--json'], withKey(key))).json.id;
  const id = await idUnder(pem);
  t.notOk(existsSync(user.home), 'is not written to disk');
  for (const breaks of ['\r\n', ' ', '\\n']) {
    t.equal(
      await idUnder(pem.replaceAll('\n', breaks)),
      id,
      `may break its lines with ${JSON.stringify(breaks)}`,
    );
  }

  await saveKey(user, 'ada');
  await user.cli(['key', 'add', 'ada.pem'], withKey(pem));
  t.hasStrict(
    (await user.cli(['audit', '--json'], withKey(pem))).json,
    { ok: true, sealer: id },
    'signs, and is trusted',
  );
  t.match((await user.cli(['audit', '--json'])).json, { intact: true, trusted: false });

  const unset = await idUnder('');
  t.equal(unset, (await user.cli(['key', 'show', '--json'])).json.id, 'is unset when it is empty');
  const UNUSABLE = {
    'a public key': user.read('ada.pem'),
    'a P-256 key': privatePem('ec', { namedCurve: 'P-256' }),
    'a key cut short': pem.replace(/.{20}\n-----END/, '\n-----END'),
    'a key with no armour': pem.split('\n')[1],
  };
  for (const [name, key] of Object.entries(UNUSABLE)) {
    const { code, stdout, stderr } = await user.cli(['key', 'show'], withKey(key));
    t.match({ code, stderr }, { code: 2, stderr: /\$PROOFLEDGER_KEY holds/ }, `refuses ${name}`);
    t.notMatch(stdout + stderr, /[A-Za-z0-9+/]{30}/, 'and does not quote it');
  }
});

t.test('only an owner admits and retires keys', async (t) => {
  const user = world(t);
  const [owner, ada, bo] = await Promise.all(['default', 'ada', 'bo'].map((name) => saveKey(user, name)));
  const key = async (...args) => (await user.cli(['key', ...args, '--json'])).json;
  const adaAddsBo = () => errorOf(user, ['key', 'add', 'bo.pem', '--as', 'ada']);

  t.hasStrict(await errorOf(user, ['key', 'remove', ada]), { exit: 2, code: 'ledger-missing' });
  await key('add', 'default.pem');
  t.match(await adaAddsBo(), { exit: 2, code: exact('key-not-admitted'), next: /key add.*--ledger/ });
  t.hasStrict(await key('add', 'ada.pem'), { id: ada, role: 'worker', index: 1 });
  t.hasStrict(await adaAddsBo(), { exit: 2, code: 'key-not-owner' });
  t.hasStrict(await key('add', 'ada.pem', '--role', 'reviewer'), { role: 'reviewer', index: 2 });
  t.match(
    await key('add', 'ada.pem'),
    { role: exact('reviewer'), index: null },
    'adding again changes nothing',
  );
  t.hasStrict(await errorOf(user, ['key', 'remove', owner, '--as', 'ada']), {
    exit: 2,
    code: 'key-not-owner',
  });
  t.hasStrict(await errorOf(user, ['key', 'remove', bo]), { exit: 2, code: 'key-unknown' });
  t.hasStrict(await errorOf(user, ['key', 'remove', owner]), { exit: 2, code: 'key-last-owner' });
  t.hasStrict(await errorOf(user, ['key', 'add', 'default.pem', '--role', 'worker']), {
    code: 'key-last-owner',
  });

  await key('add', 'ada.pem', '--role', 'owner');
  t.hasStrict(await key('remove', 'default.pem', '--as', 'ada'), { id: owner, status: 'retired' });
  t.hasStrict(await key('add', 'bo.pem', '--as', 'ada'), { id: bo, index: 5 });
  t.match(await errorOf(user, ['key', 'remove', bo]), {
    exit: 2,
    code: exact('key-not-admitted'),
    message: /retired/,
  });

  const auditor = world(t);
  const trusted = async (id) => (await auditor.cli(['audit', user.ledger, '--trust', id, '--json'])).json;
  t.hasStrict(
    await trusted(owner),
    {
      ok: true,
      keys: [
        { id: owner, status: 'retired' },
        { id: ada, role: 'owner', status: 'admitted' },
        { id: bo, role: 'worker', status: 'admitted' },
      ],
    },
    "a pin on the first owner reaches that owner's successor",
  );
  t.match(
    await trusted(bo),
    { intact: true, trusted: false },
    'and a pin on a worker does not reach an owner',
  );
});

t.test('trust comes from --trust, else the config, else your own keys', async (t) => {
  const [user, auditor] = [world(t), world(t)];
  const id = await saveKey(user, 'default');
  await user.cli(['key', 'add', 'default.pem']);
  const audit = (...args) => auditor.cli(['audit', user.ledger, ...args]);

  t.match(await audit(), { code: 1, stdout: `--trust ${id}` });
  t.notOk(existsSync(join(auditor.home, 'keys')), 'an audit makes no key');
  t.match(await user.cli(['audit']), { code: 0, stdout: 'trust came from your own keys' });
  auditor.write({ 'proof.yaml': 'trust: [keys/theirs.pem]\n', 'keys/theirs.pem': user.read('default.pem') });
  t.match(await audit(), { code: 0, stdout: 'trust came from the config' });
  t.match(await audit('--trust', await saveKey(auditor, 'other')), {
    code: 1,
    stdout: 'trust came from --trust',
  });
  t.match(await audit('--trust', 'other.pem', '--trust', id), { code: 0 });
  for (const pin of ['SHA256:short', '', 'absent.pem', 'proof.yaml']) {
    t.equal((await audit('--trust', pin)).code, 2, `"${pin}" is no key`);
  }
});

for (const [how, save] of Object.entries(SAVED_AS)) {
  t.test(`keys saved with ${how}`, async (t) => {
    const user = world(t);
    const id = await saveKey(user, 'default');
    const secret = readFileSync(join(user.home, 'keys/default.pem'), 'utf8');
    user.write({
      'my clé.pem': save(user.read('default.pem')),
      '../proofledger-home/keys/default.pem': save(secret),
    });
    t.hasStrict((await user.cli(['key', 'add', 'my clé.pem', '--json'])).json, { id, role: 'owner' });
    t.hasStrict((await user.cli(['audit', '--trust', 'my clé.pem', '--json'])).json, {
      ok: true,
      sealer: id,
    });
  });
}
