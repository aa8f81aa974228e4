import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import t from 'tap';
import { walkFiles } from '../../../src/core/walk.js';
import { entry, tgz } from '../../support/archives.js';
import { exact } from '../../support/exact.js';
import { GREET, publisher } from '../../support/exports.js';
import { tempFolder, world } from '../../support/world.js';

const author = await publisher(t);
const whole = readFileSync(await author.exportTo('proof.tgz'));

function exitsCleanly(t, { code, json, stderr }, wanted, what) {
  t.match(
    { code, json },
    { code: 2, json: { error: { code: exact(wanted), message: String, next: String } } },
    what,
  );
  t.match(stderr, /^error: .*\n.*\n$/, 'in two lines');
}

t.test('a broken or hostile archive', async (t) => {
  const scratch = tempFolder(t);
  const user = world(t);
  const rows = {
    empty: [Buffer.alloc(0), 'archive-broken'],
    text: ['not an archive', 'archive-broken'],
    'gzip of text': [gzipSync('not a tar '.repeat(200)), 'archive-broken'],
    'cut short': [whole.subarray(0, whole.length / 2), 'archive-broken'],
    'a path that climbs': [tgz(entry('proof/../../escaped', { body: 'x' })), 'archive-refused'],
    'an absolute path': [tgz(entry(join(scratch, 'escaped'), { body: 'x' })), 'archive-refused'],
    'a link': [
      tgz(entry('proof/ledger', { type: 'SymbolicLink', linkpath: author.ledger })),
      'archive-refused',
    ],
    'a pipe': [tgz(entry('proof/checkpoint', { type: 'FIFO' })), 'archive-refused'],
    'one name twice': [
      tgz(entry('proof/key.pub', { body: 'a' }), entry('proof/key.pub', { body: 'b' })),
      'archive-refused',
    ],
    'a size past the limit': [tgz(entry('proof/subject.tgz', { size: 2 ** 33 })), 'archive-too-large'],
    'a release': [tgz(entry('package/package.json', { body: '{}' })), 'not-an-export'],
  };
  const verbs = ['audit', 'replay', 'merge'];
  for (const [index, [what, [bytes, code]]] of Object.entries(rows).entries()) {
    user.write({ 'proof.tgz': bytes });
    for (const verb of index % 4 === 0 ? verbs : ['audit']) {
      exitsCleanly(
        t,
        await user.cli([verb, 'proof.tgz', '--json'], { env: { TMPDIR: scratch } }),
        code,
        `${verb}: ${what}`,
      );
    }
  }
  t.strictSame(readdirSync(scratch), [], 'nothing is left behind');
  exitsCleanly(t, await user.cli(['audit', 'absent.tgz', '--json']), 'ledger-missing', 'no such file');
  exitsCleanly(t, await user.cli(['replay', author.ledger, '--json']), 'not-an-export', 'a bare ledger');
});

t.test('an export that was stripped down to its ledger does not pass as a ledger', async (t) => {
  const folder = await author.exportTo('stripped');
  for (const name of readdirSync(folder)) if (name !== 'ledger') rmSync(join(folder, name));
  exitsCleanly(t, await author.cli(['audit', folder, '--json']), 'not-a-ledger', 'a folder');
  await author.exec('tar', ['-czf', '../stripped.tgz', '-C', folder, 'ledger']);
  exitsCleanly(t, await author.cli(['audit', '../stripped.tgz', '--json']), 'not-an-export', 'an archive');
});

t.test('--out replaces nothing but an export', async (t) => {
  await author.cli(['pack', '--out', '../release.tgz']);
  const folder = await author.exportTo('proof');
  await author.exportTo('proof');
  await author.exportTo('proof.tgz');
  author.write({ '../proof/notes.txt': 'mine' });
  const contents = () =>
    [...walkFiles(author.root)].sort().map((path) => [path, readFileSync(join(author.root, path), 'hex')]);
  const before = contents();
  for (const out of [
    '.',
    'cases',
    'greet',
    '../release.tgz',
    folder,
    '.proofledger/ledger/out',
    '../proof.zip',
  ]) {
    exitsCleanly(t, await author.cli(['export', '--out', out, '--json']), 'usage', out);
  }
  t.strictSame(contents(), before);
});

t.test('an export inside the project changes nothing about it', async (t) => {
  for (const out of ['results/1', 'proof.tgz']) await author.cli(['export', '--out', out]);
  t.ok(existsSync(join(author.dir, 'results/1/index.html')));
  t.equal((await author.cli(['gate'])).code, 0);
});

t.test('there is no export of a ledger that is absent or damaged', async (t) => {
  exitsCleanly(
    t,
    await world(t, GREET).cli(['export', '--out', '../proof', '--json']),
    'ledger-missing',
    'absent',
  );
  const [name] = [...walkFiles(join(author.ledger, 'evidence'))];
  const listed = readdirSync(author.root);
  for (const damage of [(path) => appendFileSync(path, 'x'), (path) => rmSync(path)]) {
    damage(join(author.ledger, 'evidence', name));
    t.hasStrict(await author.cli(['export', '--out', '../damaged', '--json']), {
      code: 1,
      json: { ok: false, error: { code: 'ledger-damaged' } },
    });
  }
  t.strictSame(readdirSync(author.root), listed, 'and nothing is left behind');
});
