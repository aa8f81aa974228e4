import {
  appendFileSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import t from 'tap';
import { sha256 } from '../../src/core/digest.js';
import { ProofError } from '../../src/core/errors.js';
import { sealLine } from '../../src/ledger/chain.js';
import { evidenceFileName } from '../../src/ledger/layout.js';
import { admitKey, retireKey } from '../../src/ledger/members.js';
import { keyResource, ownDraft } from '../../src/ledger/own-records.js';
import { readLedger } from '../../src/ledger/read.js';
import { signDraft } from '../../src/ledger/statement.js';
import { openWriter } from '../../src/ledger/writer.js';
import { auditLedger } from '../../src/ledger/records/audit-ledger.js';
import { parseNote, signNote } from '../../src/ledger/signing/note.js';
import { audit } from '../../src/commands/audit.js';
import { exact } from '../support/exact.js';
import {
  appendRun,
  editLines,
  fileAt,
  filesOf,
  forge,
  freshHome,
  linesAt,
  newSigner,
  noteDraft,
  resultDraft,
  trusting,
} from '../support/ledgers.js';
import { tempFolder } from '../support/world.js';

const [owner, worker, reviewer, retired, stranger] = Array.from({ length: 5 }, newSigner);
const trust = trusting(owner);
const OUTPUT = evidenceFileName(sha256('output of b\n'));

/**
 * 0 genesis; 1, 2, 3 admit worker, reviewer and retired; 4 retires retired; 5 a plan and 6-8 its results, by
 * the worker; 9 by the reviewer; 10 by the worker; 11 by the owner.
 */
async function build(dir) {
  const writer = await openWriter(dir, owner);
  await admitKey(writer, worker.key, 'worker');
  await admitKey(writer, reviewer.key, 'reviewer');
  await admitKey(writer, retired.key, 'worker');
  await retireKey(writer, retired.key.id);
  await appendRun(await openWriter(dir, worker), { a: 'pass', b: 'fail', c: 'pass' });
  for (const signer of [reviewer, worker, owner])
    await (await openWriter(dir, signer)).append([noteDraft({ dir })]);
  return dir;
}

freshHome(t);
const original = await build(join(tempFolder(t), 'ledger'));
const sibling = await build(join(tempFolder(t), 'ledger'));
const { checkpoint, head } = await readLedger(original, { trust });
const FILES = filesOf(original).length;

function copyOfOriginal(t) {
  const dir = join(tempFolder(t), 'ledger');
  cpSync(original, dir, { recursive: true });
  return dir;
}

const line = (draft, signer) => signDraft(draft, signer).toString();
const append = (dir, lines, signer) => forge(dir, FILES, [lines], signer);
const keyInfo = ({ key: { id, pem } }) => ({ id, pem });
const own = (type, fields, signer) => line(ownDraft(head, type, keyResource(signer.key), fields), signer);
const admission = (key, signer) => own('key', { action: 'admit', key, role: 'owner' }, signer);
const mergeOf = (signer, by, records = 1) =>
  own(
    'merge',
    { checkpoint, records, keys: [{ key: keyInfo(signer), role: 'owner', retired: false, from: 0 }] },
    by,
  );

function reworded(text) {
  const envelope = JSON.parse(text);
  const payload = Buffer.from(envelope.payload, 'base64')
    .toString()
    .replace('"result":"fail"', '"result":"pass"');
  return JSON.stringify({ ...envelope, payload: Buffer.from(payload).toString('base64') });
}

const inResults = (edit) => (dir) => editLines(dir, 6, edit);

// [what was done, the finding's code, its index, how]
const TAMPERINGS = [
  ['a record reworded', 'record-signature', 7, inResults(([a, b, ...rest]) => [a, reworded(b), ...rest])],
  ['a record dropped', 'seal-mismatch', 6, inResults(([a, , ...rest]) => [a, ...rest])],
  ['a record doubled', 'seal-mismatch', 6, inResults(([a, ...rest]) => [a, a, ...rest])],
  ['records reordered', 'seal-mismatch', 6, inResults(([a, b, ...rest]) => [b, a, ...rest])],
  ['a blank line', 'record-malformed', 7, inResults(([a, ...rest]) => [a, '', ...rest])],
  ['line endings changed', 'record-malformed', 6, inResults((lines) => lines.map((text) => `${text}\r`))],
  ['an endless line', 'file-malformed', 6, inResults((lines) => ['x'.repeat(3_000_000), ...lines])],
  [
    'a record after the seal',
    'file-malformed',
    11,
    (dir) => appendFileSync(fileAt(dir, 11), `${linesAt(dir, 6)[0]}\n`),
  ],
  ['a file removed', 'file-missing', 6, (dir) => rmSync(fileAt(dir, 6))],
  ['the first file removed', 'file-missing', 0, (dir) => rmSync(fileAt(dir, 0))],
  ['a file cut short', 'file-malformed', 6, (dir) => truncateSync(fileAt(dir, 6), 3000)],
  [
    'the last file cut by a byte',
    'file-malformed',
    11,
    (dir) => truncateSync(fileAt(dir, 11), statSync(fileAt(dir, 11)).size - 1),
  ],
  ['the last file emptied', 'file-malformed', 11, (dir) => truncateSync(fileAt(dir, 11))],
  ['a folder in place of the next file', 'file-malformed', 12, (dir) => mkdirSync(fileAt(dir, 12))],
  ['a file copied to the end', 'seal-mismatch', 12, (dir) => cpSync(fileAt(dir, 6), fileAt(dir, 12))],
  ['a file copied past the end', 'file-missing', 12, (dir) => cpSync(fileAt(dir, 6), fileAt(dir, 50))],
  ['a file copied into the middle', 'file-stray', 7, (dir) => cpSync(fileAt(dir, 9), fileAt(dir, 7))],
  [
    'the last file renamed',
    'file-stray',
    undefined,
    (dir) => renameSync(fileAt(dir, 11), `${fileAt(dir, 11)}.bak`),
  ],
  ['a seal removed', 'file-malformed', 6, inResults((lines) => lines.slice(0, -1))],
  ['the last seal removed', 'file-malformed', 11, (dir) => editLines(dir, 11, ([record]) => [record])],
  [
    'a seal swapped',
    'seal-mismatch',
    10,
    (dir) => editLines(dir, 10, ([record]) => [record, linesAt(dir, 6).at(-1)]),
  ],
  [
    'a file that holds only a seal',
    'seal-malformed',
    12,
    (dir) => writeFileSync(fileAt(dir, 12), `${sealLine(checkpoint)}\n`),
  ],
  [
    'a seal by another admitted key',
    'seal-signature',
    11,
    (dir) => editLines(dir, 11, ([record]) => [record, sealLine(signNote(parseNote(checkpoint), worker))]),
  ],
  [
    'a line from another ledger with the same keys',
    'seal-mismatch',
    6,
    inResults(([a, , ...rest]) => [a, linesAt(sibling, 6)[1], ...rest]),
  ],
  [
    'a file from another ledger with the same keys',
    'seal-mismatch',
    11,
    (dir) => cpSync(fileAt(sibling, 11), fileAt(dir, 11)),
  ],
  [
    "another ledger's admission, sealed by the owner",
    'record-invalid',
    3,
    (dir) => forge(dir, 3, [filesOf(sibling)[3]], owner),
  ],
  [
    'an old admission copied to the end',
    'record-invalid',
    12,
    (dir) => cpSync(fileAt(dir, 3), fileAt(dir, 12)),
  ],
  [
    'an old admission replayed by the retired key',
    'seal-signature',
    12,
    (dir) => append(dir, filesOf(dir)[3], retired),
  ],
  [
    'an old admission replayed by the owner',
    'record-invalid',
    12,
    (dir) => append(dir, filesOf(dir)[3], owner),
  ],
  ['a retired key used', 'key-retired', 12, (dir) => append(dir, [line(noteDraft(), retired)], retired)],
  [
    "a stranger's key used",
    'key-not-admitted',
    12,
    (dir) => append(dir, [line(noteDraft(), stranger)], stranger),
  ],
  [
    'a stranger admits itself',
    'key-not-admitted',
    12,
    (dir) => append(dir, [admission(keyInfo(stranger), stranger)], stranger),
  ],
  [
    'a worker promotes itself',
    'record-invalid',
    12,
    (dir) => append(dir, [admission(keyInfo(worker), worker)], worker),
  ],
  [
    'a reviewer admits a key',
    'record-invalid',
    12,
    (dir) => append(dir, [admission(keyInfo(stranger), reviewer)], reviewer),
  ],
  [
    'a worker writes a second genesis',
    'record-invalid',
    12,
    (dir) => append(dir, [own('genesis', { key: keyInfo(worker) }, worker)], worker),
  ],
  [
    "a key admitted under another's fingerprint",
    'record-invalid',
    12,
    (dir) => append(dir, [admission({ id: reviewer.key.id, pem: stranger.key.pem }, owner)], owner),
  ],
  [
    'a worker withholds evidence',
    'record-invalid',
    12,
    (dir) => append(dir, [own('withhold', { digest: sha256('output of b\n'), reason: 'x' }, worker)], worker),
  ],
  [
    'a worker merges',
    'record-invalid',
    12,
    (dir) => append(dir, [mergeOf(stranger, worker), line(noteDraft(), stranger)], worker),
  ],
  [
    'a merged line by a key that is not listed',
    'key-not-admitted',
    13,
    (dir) => append(dir, [mergeOf(worker, owner), line(noteDraft(), stranger)], owner),
  ],
  [
    'a merge with fewer lines than it says',
    'record-invalid',
    12,
    (dir) => append(dir, [mergeOf(stranger, owner, 2), line(noteDraft(), stranger)], owner),
  ],
  [
    'a merged key appends',
    'key-not-admitted',
    14,
    (dir) => {
      append(dir, [mergeOf(stranger, owner), line(noteDraft(), stranger)], owner);
      forge(dir, FILES + 1, [[line(noteDraft({ later: true }), stranger)]], stranger);
    },
  ],
  [
    "a worker removes a reviewer's record and seals again",
    'seal-signature',
    10,
    (dir) => forge(dir, 7, filesOf(dir).slice(8), worker),
  ],
  [
    "a worker seals the owner's record with its own",
    'signer-mixed',
    10,
    (dir) => forge(dir, 7, [filesOf(dir).slice(8).flat()], worker),
  ],
  [
    "a reviewer drops a worker's failure and seals again",
    'seal-signature',
    6,
    (dir) => forge(dir, 6, [filesOf(dir)[6].toSpliced(1, 1)], reviewer),
  ],
  ['a worker repeats its pass', 'record-doubled', 12, (dir) => append(dir, [linesAt(dir, 6)[0]], worker)],
  [
    'a result that is not one',
    'record-invalid',
    12,
    (dir) => append(dir, [line(resultDraft(sha256('run'), 'a', 'great'), worker)], worker),
  ],
  [
    "a stranger's ledger with the owner's passes sealed in",
    'key-not-admitted',
    1,
    async (dir) => {
      rmSync(dir, { recursive: true });
      await openWriter(`${dir}.new`, stranger);
      renameSync(`${dir}.new`, dir);
      forge(dir, 1, [linesAt(original, 11).slice(0, 1)], stranger);
    },
  ],
  ['evidence edited', 'evidence-edited', 7, (dir) => appendFileSync(join(dir, OUTPUT), 'more')],
  ['evidence missing', 'evidence-missing', 7, (dir) => rmSync(join(dir, OUTPUT))],
];

async function tryToAppend(dir) {
  try {
    await appendRun(await openWriter(dir, owner), { later: 'pass' });
  } catch (error) {
    if (!(error instanceof ProofError)) throw error;
  }
}

t.test('the ledger that every row starts from is sound', async (t) => {
  t.match(await audit({ source: copyOfOriginal(t), trust: trust.keys }), {
    ok: true,
    size: 12,
    findings: { length: 0 },
  });
});

for (const [name, code, index, tamper] of TAMPERINGS) {
  t.test(name, async (t) => {
    // A writer that remembers the ledger goes by its cache, and one on another machine reads it all.
    for (const remembers of [true, false]) {
      freshHome(t);
      const dir = copyOfOriginal(t);
      if (remembers) await readLedger(dir, { trust });
      await tamper(dir);
      for (const when of ['at once', 'after an append']) {
        const { intact, findings } = (await auditLedger(dir, { trust, memory: false })).audit;
        const found = findings.find((finding) => finding.code === code && finding.index === index);
        t.equal(intact, false, `damaged ${when}`);
        t.match(found?.message, /records\/\d{10}|record \d+/, 'the finding names the place', { findings });
        await tryToAppend(dir);
      }
    }
  });
}

t.test('one fault is not reported again at every later file', async (t) => {
  const dir = copyOfOriginal(t);
  editLines(dir, 6, ([a, , ...rest]) => [a, ...rest]);
  t.equal((await readLedger(dir, { trust })).findings.length, 1);
});

t.test('a read that skips records still sees that a skipped one changed', async (t) => {
  const dir = copyOfOriginal(t);
  editLines(dir, 6, ([a, b, ...rest]) => [a, reworded(b), ...rest]);
  t.hasStrict(await readLedger(dir, { trust, keep: () => false }), {
    intact: false,
    findings: [{ code: 'seal-mismatch' }],
  });
});

t.test(
  "a stranger's ledger that merges a trusted key's passes is untrusted, whoever seals last",
  async (t) => {
    const dir = join(tempFolder(t), 'ledger');
    const writer = await openWriter(dir, stranger);
    const keys = [{ key: keyInfo(owner), role: 'owner', retired: false, from: 0 }];
    const pass = signDraft(resultDraft(sha256('run'), 'a'), owner);
    await writer.appendWith((at) => [
      ownDraft(at, 'merge', keyResource(owner.key), { checkpoint, records: 1, keys }),
      pass,
    ]);
    await admitKey(writer, owner.key, 'worker');
    for (const sealer of [stranger, owner]) {
      await (await openWriter(dir, sealer)).append([noteDraft()]);
      const results = [];
      const reading = await readLedger(dir, {
        trust,
        visit: (entry) => entry.type === 'result' && results.push(entry),
      });
      t.match(reading, {
        intact: true,
        trusted: false,
        findings: [{ code: exact('untrusted'), message: stranger.key.id }],
      });
      t.hasStrict(results, [{ signer: owner.key.id, trusted: false }]);
    }
  },
);

// These leave a ledger that is sound in itself, so only something kept from before can show them.
const REWRITINGS = [
  ['a rollback', 'ledger-rolled-back', (dir) => rmSync(fileAt(dir, 11))],
  [
    'a fork',
    'ledger-forked',
    (dir) => forge(dir, FILES - 1, [[line(noteDraft({ other: 1 }), owner)]], owner),
  ],
  [
    "a worker cuts off a reviewer's record and goes on",
    'ledger-forked',
    (dir) =>
      forge(
        dir,
        7,
        [1, 2, 3, 4].map((step) => [line(noteDraft({ step }), worker)]),
        worker,
      ),
  ],
  ['another ledger in its place', 'ledger-replaced', (dir) => cpSync(sibling, dir, { recursive: true })],
];

for (const [name, code, rewrite] of REWRITINGS) {
  t.test(name, async (t) => {
    const cwd = tempFolder(t, { kept: checkpoint });
    const options = { cwd, source: copyOfOriginal(t), trust: trust.keys };
    freshHome(t);
    t.match(await audit({ ...options, since: 'kept' }), { ok: true, since: 12 });
    rewrite(options.source);

    t.match(
      await audit(options),
      { ok: false, findings: [{ code: exact(code), next: /--accept-rollback/ }] },
      'this machine remembers',
    );
    await t.rejects(
      openWriter(options.source, owner),
      { code: exact(code), next: /--accept-rollback/ },
      'and will not append',
    );
    t.match(await audit({ ...options, acceptRollback: true }), { ok: true, since: null });
    t.hasStrict(await audit({ ...options, since: 'kept' }), {
      ok: false,
      intact: false,
      findings: [{ code }],
    });
    await appendRun(await openWriter(options.source, owner), { later: 'pass' });
    t.match(await audit({ ...options, since: 'kept' }), { ok: false }, 'growing again does not hide it');
  });
}

t.test('no flipped bit goes unnoticed', async (t) => {
  const dir = copyOfOriginal(t);
  const paths = readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.name.startsWith('.'))
    .map((entry) => join(entry.parentPath, entry.name));
  async function noticesFlip(path, offset, bit) {
    const bytes = readFileSync(path);
    const at = offset % bytes.length;
    writeFileSync(path, bytes.with(at, bytes[at] ^ (1 << bit)));
    const { intact } = (await auditLedger(dir, { trust, memory: false })).audit;
    writeFileSync(path, bytes);
    return !intact;
  }
  const flips = [fc.constantFrom(...paths), fc.noBias(fc.nat(100_000)), fc.nat(7)];
  await t.resolves(fc.assert(fc.asyncProperty(...flips, noticesFlip), { seed: 1, numRuns: 500 }));

  // Nothing covers the last seal but its own signature, so each of its bytes is tried.
  const missed = [];
  const last = fileAt(dir, 11);
  for (let offset = linesAt(dir, 11)[0].length; offset < statSync(last).size; offset++) {
    if (!(await noticesFlip(last, offset, offset % 8))) missed.push(offset);
  }
  t.strictSame(missed, []);
});
