import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { sha256 } from '../../../src/core/digest.js';
import { exportRelease, log, run, withhold } from '../../../src/index.js';
import { evidenceFileName } from '../../../src/ledger/layout.js';
import { loadSigner } from '../../../src/ledger/signing/signer.js';
import { statementSubject } from '../../../src/ledger/records/statement.js';
import { openWriter } from '../../../src/ledger/writer.js';
import { githubToken, noise, npmToken } from '../../support/fake-secrets.js';
import { caseFile, notes } from '../../support/releases.js';
import { world } from '../../support/world.js';

t.setTimeout(300_000);

function project(t, files) {
  const user = world(t, notes(files));
  process.env.PROOFLEDGER_HOME = user.home;
  const out = join(user.root, 'proof');
  return {
    ...user,
    out,
    run: () => run({ cwd: user.dir, isolation: 'process', only: 'package/files' }),
    export: (more = {}) => exportRelease({ cwd: user.dir, out, ...more }),
  };
}

const using = (more) => ({ 'cases/a.yaml': caseFile({ one: { run: 'true', ...more } }) });
const fixture = (name, text) => ({ ...using({ fixture: 'data' }), [`cases/data/${name}`]: text });
const waiving = (...waive) => ({
  'proof.yaml': { waive: waive.map((each) => ({ ...each, reason: 'A test value.' })) },
});
const refusal = (promise) =>
  promise.then(
    () => ({}),
    (error) => error,
  );

t.test('a secret in a case is refused with its place, before anything is stored', async (t) => {
  const host = `hosts:\n  - name: own\n    install: 'true'\n    list: echo ${npmToken}\n`;
  for (const [files, place] of [
    [fixture('.env', `A=1\nGH=${githubToken}\n`), 'cases/data/.env:2'],
    [fixture('.env', `A=1\n\nAPI_TOKEN="${noise(32)}"\n`), 'cases/data/.env:3'],
    [fixture('wide.txt', Buffer.from(`\ufeff\r\n${npmToken}`, 'utf16le')), 'cases/data/wide.txt:2'],
    [fixture('.netrc', `machine a login b password ${noise(20)}`), 'cases/data/.netrc:1'],
    [using({ env: { GH: githubToken } }), 'cases/a.yaml:7'],
    [using({ env: { CLIENT_SECRET: noise(32) } }), 'cases/a.yaml:7'],
    [using({ stdin: `one\ntwo\n${npmToken}\n` }), 'cases/a.yaml:9'],
    [using({ files: { 'a.txt': npmToken } }), 'cases/a.yaml:7'],
    [{ 'proof.yaml': host }, 'proof.yaml:4'],
  ]) {
    const user = project(t, files);
    const { code, message = '', next } = await refusal(user.run());
    t.strictSame([code, message.match(/(?<=\n {2})\S+(?=: )/g)], ['secret-in-cases', [place]], place);
    t.notMatch(message + next, /[A-Za-z\d]{20}/, 'the secret is not quoted');
    t.notOk(existsSync(user.ledger));
  }
  const harmless = { API_TOKEN: 'test-1a2b3c4d5e6f7a8b', GH_TOKEN: `ghp_${'x'.repeat(36)}`, SEED: noise(32) };
  t.equal((await project(t, using({ env: harmless })).run()).ok, true);
});

t.test('only a waiver for that secret lets it through', async (t) => {
  const user = project(t, fixture('.env', `GH=${githubToken}\n`));
  for (const [waiver, code] of [
    [{ case: 'a/one' }, 'secret-in-cases'],
    [{ case: 'package/secrets', path: 'test/**' }, 'secret-in-cases'],
    [{ case: 'package/secrets', code: 'secret-private-key' }, 'secret-in-cases'],
    [{ case: 'a/one', code: 'secret-token' }, undefined],
    [{ case: 'package/secrets', code: 'secret-token', path: 'cases/data/.env' }, undefined],
  ]) {
    user.write(waiving(waiver));
    t.equal((await refusal(user.run())).code, code, JSON.stringify(waiver));
  }
  t.equal((await refusal(user.export())).code, undefined);
  t.match(user.read('../proof/EVIDENCE.md'), /may mark a test value/);
});

t.test('a secret that an earlier version stored is not exported', async (t) => {
  const user = project(t, using({ env: { GH: 'STAND-IN' } }));
  const { subject } = await user.run();
  const { predicate } = (await log({ cwd: user.dir })).records.find(({ type }) => type === 'plan');
  const stored = user.read(join(user.ledger, evidenceFileName(predicate.evidence.work)));
  const work = stored.replace('STAND-IN', githubToken);
  const writer = await openWriter(user.ledger, await loadSigner());
  await writer.store(work);
  const plan = { ...predicate, evidence: { ...predicate.evidence, work: sha256(work) } };
  await writer.append([{ type: 'plan', subject: statementSubject(subject), predicate: plan }]);

  const { code, next } = await refusal(user.export());
  t.equal(code, 'secret-in-ledger');
  await withhold({ cwd: user.dir, digest: /withhold (\w+)/.exec(next)[1], reason: 'It held a secret.' });
  t.equal((await refusal(user.export())).code, undefined);
});

t.test('an archive with a secret is not exported, whether or not package/secrets has run', async (t) => {
  const user = project(t, { 'lib/key.js': `\nconst key = '${npmToken}';\n` });
  await user.run();
  const { code, message } = await refusal(user.export());
  t.equal(code, 'secret-in-subject');
  t.match(message, /\n {2}lib\/key\.js:2: .*npm token/);
  t.notOk(existsSync(user.out));

  user.write(waiving({ case: 'package/secrets', path: 'lib/key.js' }));
  t.equal((await refusal(user.export())).code, undefined);
  rmSync(join(user.dir, 'lib'), { recursive: true });
  user.write({ '.npmrc': `//a.example/:_authToken=${noise(24)}\n` });
  t.match((await refusal(user.export())).message, /\.npmrc:1: .*login/);
});
