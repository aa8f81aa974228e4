import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { PRODUCT_ROOT } from '../../src/core/product.js';
import { openWriter } from '../../src/ledger/writer.js';
import {
  appendRun,
  ARCHIVE,
  editLines,
  freshHome,
  linesAt,
  newSigner,
  noteDraft,
} from '../support/ledgers.js';
import { needs } from '../support/needs.js';
import { start, tempFolder } from '../support/world.js';

freshHome(t);
const signer = newSigner();
const cwd = tempFolder(t, {
  'key.pem': signer.key.pem,
  'other.pem': newSigner().key.pem,
  archive: ARCHIVE,
  other: 'other bytes',
});
const ledger = join(cwd, 'ledger');
const writer = await openWriter(ledger, signer);
await appendRun(writer, { a: 'pass', 'ü/名': 'fail' });
// A seal at every size up to 40 covers each shape of the tree's edge.
while (writer.head.size < 40) await writer.append([noteDraft({ at: writer.head.size })]);

t.test('cosign verifies a record', needs('cosign', 'bwrap'), async (t) => {
  writeFileSync(join(cwd, 'line.json'), linesAt(ledger, 2)[1]);
  async function verify({ key = 'key.pem', type = 'result', archive = 'archive' }) {
    const offline = ['--bind', '/', '/', '--dev', '/dev', '--unshare-net', '--setenv', 'HOME', cwd];
    const flags = [
      '--key',
      key,
      '--signature',
      'line.json',
      '--new-bundle-format=false',
      '--insecure-ignore-tlog',
    ];
    const command = [
      'cosign',
      'verify-blob-attestation',
      ...flags,
      '--type',
      `urn:proofledger:${type}:v1`,
      archive,
    ];
    return start('bwrap', [...offline, ...command], { cwd }).done;
  }
  t.match(await verify({}), { code: 0, stderr: /Verified OK/ });
  t.not((await verify({ key: 'other.pem' })).code, 0, 'but not with another key');
  t.not((await verify({ type: 'plan' })).code, 0, 'nor as another type');
  t.not((await verify({ archive: 'other' })).code, 0, 'nor for other bytes');
});

t.test("Go's sumdb/note and sumdb/tlog verify every seal and root", needs('go'), async (t) => {
  const env = { ...process.env, GO111MODULE: 'off', GOPATH: '/usr/share/gocode', GOFLAGS: '' };
  const built = await start('go', ['build', '-o', 'verify', join(PRODUCT_ROOT, 'test/ledger/verify.go')], {
    cwd,
    env,
  }).done;
  t.equal(built.code, 0, built.stderr);
  const verify = (key) => start(join(cwd, 'verify'), [ledger, key], { cwd }).done;

  const { code, stdout } = await verify('key.pem');
  t.equal(code, 0);
  t.equal(stdout.trim().split('\n').at(-1), writer.head.last.note.split('\n').slice(1, 3).join(' '));
  t.match(await verify('other.pem'), { code: 1, stderr: /no verifiable signatures/ });
  editLines(ledger, 2, ([a, b, seal]) => [b, a, seal]);
  t.match(await verify('key.pem'), { code: 1, stderr: /0000000002.jsonl: the seal does not match/ });
});
