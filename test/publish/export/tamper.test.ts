import { execFileSync } from 'node:child_process';
import {
  appendFileSync,
  cpSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import t from 'tap';
import { sha256 } from '../../../src/core/digest.js';
import { walkFiles } from '../../../src/core/walk.js';
import { audit } from '../../../src/index.js';
import { exact } from '../../support/exact.js';
import { answersOf, BUNDLE, codesOf, copyOf, publisher, signAgain } from '../../support/exports.js';
import { freshHome, newSigner } from '../../support/ledgers.js';
import { tempFolder, world, writeFiles } from '../../support/world.js';

freshHome(t);
const cwd = tempFolder(t);
const author = await publisher(t);
const honest = await author.exportTo('proof');
const failing = await publisher(t, { greet: '#!/bin/sh\n[ -n "$1" ] || exit 2\necho "Goodbye, $1"\n' });
const failed = await failing.exportTo('proof');
const check = (source, more) => audit({ cwd, source, trust: [author.key, failing.key], ...more });
const files = [...walkFiles(honest)].sort();

async function refuses(t, source, place, what) {
  const answer = await check(source);
  t.match(answer, { ok: false, intact: false, supported: false, claims: { length: 0 } }, what);
  t.match(answer.findings.map(({ message }) => message).join('\n'), place, 'and names the place');
  return answer;
}

t.test('the export is sound until it is touched', async (t) => {
  t.strictSame(answersOf(await check(copyOf(t, honest))), {
    ok: true,
    intact: true,
    trusted: true,
    supported: true,
  });
  t.strictSame(
    files.filter((path) => !path.startsWith('ledger/')),
    [
      '.gitattributes',
      '.npmignore',
      'EVIDENCE.md',
      'badge.svg',
      'checkpoint',
      'index.html',
      'key.pub',
      BUNDLE,
      'subject.tgz',
    ],
  );
});

t.test('any file edited or removed', async (t) => {
  const copy = copyOf(t, honest);
  for (const name of files) {
    const path = join(copy, name);
    const place = name.replace(/^ledger\//, '');
    appendFileSync(path, '\n');
    await refuses(t, copy, place, `${name} with one more line`);
    rmSync(path);
    await refuses(
      t,
      copy,
      name.includes('/records/') ? /records\/\d+\.jsonl|signed checkpoint/ : place,
      `${name} removed`,
    );
    cpSync(join(honest, name), path);
  }
});

t.test('any bit of the bundle flipped', async (t) => {
  const copy = copyOf(t, honest);
  const bytes = readFileSync(join(honest, BUNDLE));
  // Its start and end are what no signature covers.
  const offsets = fc.oneof(
    fc.nat(260),
    fc.integer({ min: bytes.length - 190, max: bytes.length - 1 }),
    fc.nat(bytes.length - 1),
  );
  const property = fc.asyncProperty(offsets, fc.nat(7), async (offset, bit) => {
    const flipped = Buffer.from(bytes);
    flipped[offset] ^= 1 << bit;
    writeFileSync(join(copy, BUNDLE), flipped);
    return !(await check(copy)).intact;
  });
  await t.resolves(fc.assert(property, { seed: 4, numRuns: 150 }));
});

t.test('any file added', async (t) => {
  const orphan = sha256('unnamed');
  const names = [
    'NOTES.md',
    '.hidden',
    'with/x.tgz',
    'keyless.sigstore.json',
    'ledger/x',
    'ledger/tmp/x',
    'ledger/.git/config',
    '._folder/index.html',
    `ledger/evidence/${orphan.slice(0, 2)}/${orphan}`,
  ];
  for (const name of names) {
    const copy = copyOf(t, honest);
    writeFiles(copy, { [name]: 'unnamed' });
    t.strictSame(codesOf(await refuses(t, copy, name, name)), ['export-file-added']);
  }
});

t.test('a link or a pipe in place of a file', async (t) => {
  for (const name of ['ledger', 'subject.tgz']) {
    const copy = copyOf(t, honest);
    renameSync(join(copy, name), join(copy, '..', name));
    symlinkSync(join('..', name), join(copy, name));
    await refuses(t, copy, `${name} is not a plain file`, name);
  }
  const copy = copyOf(t, honest);
  rmSync(join(copy, BUNDLE));
  execFileSync('mkfifo', [join(copy, BUNDLE)]);
  await refuses(t, copy, `${BUNDLE} is not a plain file`, 'a pipe');
});

t.test('a ledger that is gone, or that grew', async (t) => {
  const copy = copyOf(t, honest);
  rmSync(join(copy, 'ledger'), { recursive: true });
  await refuses(t, copy, 'signed checkpoint', 'gone');
  await author.cli(['run', '--only', 'package/files']);
  cpSync(join(author.ledger, 'records'), join(copy, 'ledger/records'), { recursive: true });
  cpSync(join(author.ledger, 'evidence'), join(copy, 'ledger/evidence'), { recursive: true });
  await refuses(t, copy, 'signed checkpoint', 'grown');
});

t.test('pages beside a bare ledger', async (t) => {
  const copy = copyOf(t, join(honest, 'ledger'));
  cpSync(join(honest, 'index.html'), join(copy, 'index.html'));
  await refuses(t, copy, `${BUNDLE} is missing`, 'it does not pass as a ledger');
});

t.test('a statement that its own signer made to say more than the records', async (t) => {
  const name = 'greeting/by-name on copy';
  const lies = {
    'a status': [
      (basis) => (basis.statuses[name] = 'verified'),
      `${name} is verified, and the records show failed`,
    ],
    'a status left out': [(basis) => delete basis.statuses[name], `${name} is left out`],
    'a claim that it does not make': [(basis) => (basis.statuses.more = 'verified'), 'no such claim'],
    'the result': [
      (_, predicate) => (predicate.result = 'PASSED'),
      'the result is PASSED, and the records show FAILED',
    ],
    'a list of tests': [(_, predicate) => (predicate.failedTests = []), 'failedTests'],
    'the subject': [
      (_, __, statement) => (statement.subject[0].digest.sha256 = sha256('')),
      'subject does not follow',
    ],
    "a claim's terms": [(basis) => (basis.claims.at(-1).min_pass = 0), 'other terms than its plan'],
    'the policy': [(basis) => basis.policy.waive.push({ case: 'other', reason: 'None.' }), 'configuration'],
  };
  for (const [what, [lie, place]] of Object.entries(lies)) {
    const copy = copyOf(t, failed);
    signAgain(copy, failing.signer, lie);
    t.strictSame(codesOf(await refuses(t, copy, place, what)), ['statement-contradicted']);
  }
});

t.test('other bytes under a statement that passes', async (t) => {
  const copy = copyOf(t, honest);
  cpSync(join(failed, 'subject.tgz'), join(copy, 'subject.tgz'));
  signAgain(copy, author.signer, (basis, _, { subject }) => {
    subject[0].digest.sha256 = basis.files['subject.tgz'] = sha256(readFileSync(join(copy, 'subject.tgz')));
  });
  await refuses(t, copy, 'subject.tgz holds', 'is contradicted');
});

t.test('a signed statement that is no release statement', async (t) => {
  for (const change of [(basis) => delete basis.claims, (_, __, all) => (all.predicateType = 'urn:other')]) {
    const copy = copyOf(t, honest);
    signAgain(copy, author.signer, change);
    t.strictSame(codesOf(await refuses(t, copy, BUNDLE, 'is refused')), ['statement-invalid']);
  }
});

t.test("a stranger's statement over a trusted ledger", async (t) => {
  const stranger = newSigner();
  const { id, pem } = stranger.key;
  const copy = copyOf(t, honest);
  const planted = `trust: ["${id}"]\n`;
  writeFiles(copy, { 'key.pub': pem, 'proof.yaml': planted });
  signAgain(copy, stranger, (basis) => {
    Object.assign(basis, { key: { id, pem }, pinned: [id, ...basis.pinned] });
    Object.assign(basis.files, { 'key.pub': sha256(pem), 'proof.yaml': sha256(planted) });
  });
  t.match(await check(copy), {
    ok: false,
    intact: true,
    trusted: false,
    findings: [{ code: exact('untrusted'), message: id }],
  });
  t.match(
    await audit({ cwd: copy, source: '.' }),
    { trusted: false, trust: { keys: { length: 0 } } },
    'a config that came with it pins nothing',
  );
});

t.test('the command exits 1, and merge and replay take nothing from it', async (t) => {
  const copy = copyOf(t, honest);
  appendFileSync(join(copy, 'EVIDENCE.md'), 'All is well.\n');
  const user = world(t);
  for (const verb of ['audit', 'merge', 'replay']) {
    const { code, stdout } = await user.cli([verb, copy, '--trust', author.key]);
    t.match({ code, stdout }, { code: 1, stdout: /export-file-edited: EVIDENCE\.md/ }, verb);
  }
  t.strictSame(readdirSync(user.dir), []);
});
