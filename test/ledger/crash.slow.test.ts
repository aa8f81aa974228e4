import { cpSync, fsync, promises as files, readdirSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import t from 'tap';
import { openWriter } from '../../src/ledger/writer.js';
import { auditLedger } from '../../src/ledger/records/audit-ledger.js';
import { loadSigner } from '../../src/ledger/signing/signer.js';
import { freshHome, noteDraft, trusting } from '../support/ledgers.js';
import { needs } from '../support/needs.js';
import { start, tempFolder } from '../support/world.js';

const WRITER = fileURLToPath(new URL('append-forever.js', import.meta.url));
const home = freshHome(t);
const signer = await loadSigner();

/** Appends once more, audits, and gives the notes. */
async function carryOn(t, dir) {
  await (await openWriter(dir, signer)).append([{ ...noteDraft(), type: 'after' }]);
  const notes = [];
  const { audit } = await auditLedger(dir, {
    trust: trusting(signer),
    visit: (entry) => entry.type === 'note' && notes.push(entry),
  });
  t.strictSame(audit.findings, [], 'the next append and the audit work');
  return notes;
}

function assertKept(t, notes, stdout) {
  const stored = new Set(notes.map(({ index, id }) => `${index} ${id}`));
  const acknowledged = stdout.split('\n').slice(0, -1);
  t.ok(acknowledged.length > 0, `${acknowledged.length} records were acknowledged`);
  t.strictSame(
    acknowledged.filter((line) => !stored.has(line)),
    [],
    'none is lost',
  );
  t.equal(new Set(notes.map(({ id }) => id)).size, notes.length, 'none is doubled');
  const sizes = new Map();
  for (const { predicate } of notes) sizes.set(predicate.batch, (sizes.get(predicate.batch) ?? 0) + 1);
  t.ok(
    notes.every(({ predicate }) => sizes.get(predicate.batch) === predicate.size),
    'each append is whole',
  );
}

t.test('8 writers and 200 SIGKILLs', async (t) => {
  const dir = join(tempFolder(t), 'ledger');
  const otherHome = tempFolder(t);
  cpSync(join(home, 'keys'), join(otherHome, 'keys'), { recursive: true });
  const ends = [];
  async function keepWriting(_, seat) {
    for (let life = 0; life < 25; life++) {
      const env = { PROOFLEDGER_HOME: seat % 2 ? home : otherHome };
      const { child, done } = start(process.execPath, [WRITER, dir], { env });
      child.stdout.once('data', () => setTimeout(() => child.kill('SIGKILL'), Math.random() * 30));
      ends.push(await done);
    }
  }
  await Promise.all(Array.from({ length: 8 }, keepWriting));
  t.strictSame(
    ends.map(({ signal, stderr }) => stderr || signal),
    Array(200).fill('SIGKILL'),
  );
  assertKept(t, await carryOn(t, dir), ends.map(({ stdout }) => stdout).join(''));
});

/** Runs `work` with its nth file operation replaced by `fault`. Resolves to whether there was an nth. */
async function withFault(nth, fault, work) {
  fsync[promisify.custom] ??= promisify(fsync);
  const targets = [
    ...['open', 'writeFile', 'link', 'rm', 'unlink', 'mkdir', 'readdir', 'stat', 'access'].map((name) => [
      files,
      name,
    ]),
    [fsync, promisify.custom],
  ].map(([object, name]) => [object, name, object[name]]);
  let steps = 0;
  await new Promise((stop, reject) => {
    for (const [object, name, real] of targets) {
      object[name] = function (...args) {
        return ++steps === nth ? fault(String(name), stop) : real.apply(this, args);
      };
    }
    syncBuiltinESMExports();
    work().then(stop, reject);
  }).finally(() => {
    for (const [object, name, real] of targets) object[name] = real;
    syncBuiltinESMExports();
  });
  return steps >= nth;
}

// An abandoned step holds on to its promise, so that its open file is not collected.
const abandoned = [];
const FAULTS = {
  'an I/O error': (syscall) => Promise.reject(Object.assign(new Error('EIO'), { code: 'EIO', syscall })),
  'a crash': (_, stop) => new Promise((never) => stop(abandoned.push(never))),
};

for (const [name, fault] of Object.entries(FAULTS)) {
  t.test(`${name} at each file step leaves the ledger whole`, async (t) => {
    let nth = 0;
    for (let struck = true; struck;) {
      const dir = join(tempFolder(t), '.proofledger/ledger');
      let acknowledged = false;
      struck = await withFault(++nth, fault, async () => {
        try {
          const writer = await openWriter(dir, signer);
          const evidence = { output: await writer.store('output') };
          await writer.append([noteDraft({ evidence, part: 1 }), noteDraft({ evidence, part: 2 })]);
          acknowledged = true;
        } catch (error) {
          t.equal(error.code, 'ledger-unwritable');
        }
      });
      const { length } = await carryOn(t, dir);
      t.ok(length === 2 || (length === 0 && !acknowledged), `step ${nth}: all or nothing`);
    }
    t.ok(nth > 30, 'the faults reached the steps');
  });
}

t.test('a full disk', needs('bwrap'), async (t) => {
  const [disk, saved] = [tempFolder(t), tempFolder(t)];
  const script = '"$0" "$1" "$2/ledger"; status=$?; cp -R "$2/ledger" "$3"; exit $status';
  const sandbox = ['--bind', '/', '/', '--dev', '/dev', '--size', '200000', '--tmpfs', disk];
  const { code, stdout, stderr } = await start('bwrap', [
    ...sandbox,
    'sh',
    '-c',
    script,
    process.execPath,
    WRITER,
    disk,
    saved,
  ]).done;
  t.equal(code, 2);
  t.match(stderr, /^ledger-unwritable: .*ENOSPC.* Free some space/);
  t.strictSame(readdirSync(join(saved, 'ledger/tmp')), [], 'no temp file is left');
  assertKept(t, await carryOn(t, join(saved, 'ledger')), stdout);
});
