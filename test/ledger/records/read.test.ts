import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { sha256 } from '../../../src/core/digest.js';
import { evidenceFileName } from '../../../src/ledger/layout.js';
import { signDraft } from '../../../src/ledger/statement.js';
import { withholdEvidence } from '../../../src/ledger/withhold.js';
import { openWriter } from '../../../src/ledger/writer.js';
import { readReleaseRecords } from '../../../src/ledger/records/read.js';
import {
  appendRun,
  forge,
  freshHome,
  linesAt,
  newSigner,
  resultDraft,
  trusting,
} from '../../support/ledgers.js';
import { tempFolder } from '../../support/world.js';

freshHome(t);
const signer = newSigner();
const options = { trust: trusting(signer), memory: false };
const RELEASE = resultDraft('', '').predicate.release_or_commit;

/** A result on bytes that are not the release's. */
function other(id, result, release) {
  const release_or_commit = { ...RELEASE, digest: sha256('other bytes'), ...release };
  const case_id_or_command = { id, command: 'true', digest: sha256(id) };
  return {
    ...resultDraft(sha256('run'), id, result, { release_or_commit, case_id_or_command }),
    subject: [],
  };
}

t.test('of other bytes, only what the gate can use is read', async (t) => {
  const reordered = other('e', 'pass');
  reordered.predicate.case_id_or_command = { command: '', ...reordered.predicate.case_id_or_command };
  const RECORDS = [
    [false, other('a', 'pass', { version: '0.1.0' })],
    [true, other('a', 'fail')],
    [true, resultDraft(sha256('run'), 'a')],
    [true, other('b "1"', 'pass')],
    [true, other('b "2"', 'pass')],
    [true, other('a', 'fail', { version: '0.2.0' })],
    [true, other('a', 'pass', { version: '0.3.0' })],
    [false, other('a', 'fail', { name: 'another' })],
    [true, reordered],
    [true, resultDraft(sha256('run'), 'a', 'fail')],
  ];
  const writer = await openWriter(join(tempFolder(t), 'ledger'), signer);
  const entries = await writer.append(RECORDS.map(([, draft]) => draft));
  const { results } = await readReleaseRecords(writer.dir, RELEASE, options);
  t.strictSame(
    results.map(({ id }) => id),
    entries.filter((_, place) => RECORDS[place][0]).map(({ id }) => id),
  );
});

t.test('every record that is read has its signature checked', async (t) => {
  const { dir } = await openWriter(join(tempFolder(t), 'ledger'), signer);
  const missigned = signDraft(other('a', 'pass'), { ...newSigner(), key: signer.key });
  forge(dir, 1, [[missigned.toString()]], signer);
  const { reading } = await readReleaseRecords(dir, RELEASE, options);
  t.hasStrict(reading, { intact: false, findings: [{ code: 'record-signature', index: 1 }] });
});

const OUTPUT = sha256('output of a\n');
const CHANGES = [
  [
    'evidence that was edited',
    'evidence-edited',
    ({ dir }) => appendFileSync(join(dir, evidenceFileName(OUTPUT)), '!'),
  ],
  ['evidence that is missing', 'evidence-missing', ({ dir }) => rmSync(join(dir, evidenceFileName(OUTPUT)))],
  [
    'a pass that is repeated',
    'record-doubled',
    ({ dir }) => forge(dir, 3, [linesAt(dir, 2).slice(0, 1)], signer),
  ],
  ['evidence that was withheld', undefined, (writer) => withholdEvidence(writer, OUTPUT, 'It leaked.')],
];

for (const [name, code, change] of CHANGES) {
  t.test(`after ${String(name)}, a pass ${code ? 'does not count' : 'still counts'}`, async (t) => {
    const writer = await openWriter(join(tempFolder(t), 'ledger'), signer);
    await appendRun(writer, { a: 'pass' });
    await change(writer);
    const { reading, results } = await readReleaseRecords(writer.dir, RELEASE, options);
    t.equal(reading.findings[0]?.code, code);
    t.strictSame(
      results.map(({ trusted }) => trusted),
      [code === undefined],
    );
  });
}
