import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { walkFiles } from '../../../src/core/walk.js';
import { entry, tgz } from '../../support/archives.js';
import { exact } from '../../support/exact.js';
import {
  answersOf,
  BUNDLE,
  caseOf,
  CASES,
  codesOf,
  CONFIG,
  GREET,
  NO_PROXY,
  publisher,
  signerAt,
  statementIn,
} from '../../support/exports.js';
import { needs } from '../../support/needs.js';
import { serve } from '../../support/servers.js';
import { tempFolder, world } from '../../support/world.js';

const ALL_YES = { ok: true, intact: true, trusted: true, supported: true };
const author = await publisher(t);
const [archive, folder] = [await author.exportTo('proof.tgz'), await author.exportTo('proof')];
const release = join(author.root, 'release.tgz');
await author.cli(['pack', '--out', release]);
const auditor = world(t, { 'key.pem': author.signer.key.pem });
const audit = (source, ...flags) => auditor.cli(['audit', source, '--json', ...flags], { env: NO_PROXY });

t.test('a stranger with an empty home folder', async (t) => {
  const { code, json } = await audit(archive, '--trust', 'key.pem', '--subject', release);
  t.equal(code, 0);
  t.match(json, {
    ...ALL_YES,
    subject: exact(author.ran.subject),
    export: { subject_matches: true },
    since: null,
  });
  t.strictSame(json.findings, []);
  t.equal(json.checkpoint, readFileSync(join(folder, 'checkpoint'), 'utf8'));
  const standings = ({ claims }) => claims.map((claim) => ({ ...claim, untested: [] }));
  t.strictSame(
    standings(json),
    standings((await author.cli(['gate', '--json'])).json),
    "gets the gate's own claims",
  );
  t.strictSame(
    json.claims.map(({ untested }) => untested),
    author.ran.records.map(({ untested_boundary }) => untested_boundary),
    'with all that their runs left untested',
  );
  t.notOk(existsSync(auditor.home), 'and writes nothing');
  t.strictSame(readdirSync(auditor.dir), ['key.pem']);
});

t.test('without --trust it is intact and untrusted', async (t) => {
  const { code, json } = await audit(folder);
  t.equal(code, 1);
  t.strictSame(answersOf(json), { ...ALL_YES, ok: false, trusted: false });
  t.match(json.findings, { length: 1, 0: { code: exact('untrusted'), message: author.key } });
  const circular = (await audit(folder, '--trust', join(folder, 'key.pub'))).json;
  t.match(
    circular,
    { trusted: true, trust: { source: /the export's own key/ } },
    'and its own key is called that',
  );
});

t.test('the page offers a command that works', async (t) => {
  const [, command] = /^proofledger (audit .*)$/m.exec(readFileSync(join(folder, 'EVIDENCE.md'), 'utf8'));
  const { code, stdout } = await auditor.cli(command.replaceAll("'", '').split(' '), { cwd: author.root });
  t.equal(code, 0);
  t.match(stdout, /intact +yes.*\n +trusted +yes.*\n +supported +yes/);
  t.match(stdout, /Untested\n( +- .*\n)* +- Other names\./);
});

t.test('an audit loads no runner', async (t) => {
  const loaded = tempFolder(t);
  await auditor.cli(['audit', archive, '--subject', release], { env: { NODE_V8_COVERAGE: loaded } });
  const urls = readdirSync(loaded).flatMap((name) =>
    JSON.parse(readFileSync(join(loaded, name), 'utf8')).result.map(({ url }) => url),
  );
  // The bundle names each source file in a comment.
  const sources = urls
    .filter((url) => url.includes('/dist/bundle/'))
    .flatMap((url) => readFileSync(new URL(url), 'utf8').match(/(?<=^\/\/ )src\/.+/gm) ?? []);
  t.ok(sources.includes('src/gate/v2/assess.ts'));
  t.strictSame(
    [...sources, ...urls].filter((path) =>
      /^src\/(run|.+\/host|.+\/inspect)\/|node_modules\/@?sigstore/.test(path),
    ),
    [],
  );
});

t.test('a URL', async (t) => {
  const address = await serve(t, ({ url }, response) => {
    if (url === '/moved') return response.writeHead(302, { location: '/proof.tgz' }).end();
    if (url === '/page') return response.end('<html>Sign in</html>');
    return url === '/proof.tgz' ? response.end(readFileSync(archive)) : response.writeHead(404).end();
  });
  t.match((await audit(`${address}/moved`, '--trust', author.key)).json, ALL_YES);
  t.hasStrict(await audit(`${address}/page`), { code: 2, json: { error: { code: 'archive-broken' } } });
  const missing = await audit(`${address}/none?token=hush`);
  t.hasStrict(missing, { code: 2, json: { error: { code: 'download-failed' } } });
  t.notMatch(missing.stdout + missing.stderr, 'hush');
});

t.test('--subject', async (t) => {
  const withSubject = async (subject) =>
    (await audit(archive, '--trust', author.key, '--subject', subject)).json;
  t.match(await withSubject(author.dir), ALL_YES, 'a checkout');
  await author.exec('tar', ['-czf', '../source.tgz', '--exclude=.proofledger', '-C', '..', 'project']);
  t.match(
    await withSubject(join(author.root, 'source.tgz')),
    ALL_YES,
    "a source archive, less the plan's left-out list",
  );

  const other = await withSubject(tempFolder(t, { ...GREET, greet: '#!/bin/sh\n', extra: '' }));
  t.strictSame(answersOf(other), { ...ALL_YES, ok: false, supported: false });
  t.match(other.findings, [{ code: exact('subject-mismatch'), message: /edited greet; added extra$/ }]);
  t.hasStrict(await withSubject('absent.tgz'), { error: { code: 'subject-not-found' } });
  t.hasStrict(
    (await audit(author.ledger, '--subject', release)).json,
    { error: { code: 'usage' } },
    'a bare ledger proves no subject',
  );
});

t.test('--subject, of a tree that was packed first and holds a package.json', needs('git'), async (t) => {
  const files = {
    ...GREET,
    'package.json': { name: 'greet', version: '1.0.0' },
    'proof.yaml': { ...CONFIG, pack: 'tree' },
  };
  const user = world(t, files);
  user.git('init', '--quiet');
  user.git('add', '.');
  user.git('commit', '--quiet', '--message', 'Release');
  await user.cli(['pack', '--out', '../tree.tgz']);
  await user.cli(['run', '../tree.tgz']);
  await user.cli(['export', '../tree.tgz', '--out', '../proof.tgz']);
  const summaryFor = async (subject) =>
    (await audit(join(user.root, 'proof.tgz'), '--subject', subject)).json.export;
  const archiveOf = (more) => {
    const entries = Object.entries({ ...files, ...more }).map(([path, content]) =>
      entry(`greet-1.0.0/${path}`, {
        body: typeof content === 'string' ? content : JSON.stringify(content, null, 2),
        mode: path === 'greet' ? 0o755 : 0o644,
      }),
    );
    return join(tempFolder(t, { 'source.tgz': tgz(...entries) }), 'source.tgz');
  };
  for (const subject of [user.dir, `git+file://${user.dir}`, archiveOf({})]) {
    t.match(
      await summaryFor(subject),
      exact({ subject_matches: true, not_compared: { length: 2, 0: 'cases/', 1: 'proof.yaml' } }),
      subject,
    );
  }
  const likeALedger = { 'more/records/0000000000.jsonl': '', 'more/run.sh': '' };
  t.match(
    await summaryFor(archiveOf(likeALedger)),
    { subject_matches: false },
    'only the signed list takes files out of an archive',
  );
  const hiding = tempFolder(t, { ...files, 'proof.yaml': { ledger: 'more' }, 'more/run.sh': '' });
  t.match(await summaryFor(hiding), { subject_matches: false }, "and a folder's config takes none out");
});

t.test('the published package.json names the key', async (t) => {
  const owner = world(t, { 'index.js': '', 'proof.yaml': { hosts: [], require: { layers: ['package'] } } });
  const { id } = (await owner.cli(['key', 'show', '--json'])).json;
  owner.write({
    'package.json': { name: 'greet', version: '1.0.0', files: ['index.js'], proofledger: { trust: [id] } },
  });
  const [packed, proof] = [join(owner.root, 'greet.tgz'), join(owner.root, 'proof.tgz')];
  await owner.cli(['pack', '--out', packed]);
  await owner.cli(['run', packed]);
  await owner.cli(['export', packed, '--out', proof]);
  const registry = await serve(t, ({ url }, response) => {
    const versions = {
      '1.0.0': { name: 'greet', version: '1.0.0', dist: { tarball: `${registry}/greet.tgz` } },
    };
    response.end(
      url.endsWith('.tgz')
        ? readFileSync(packed)
        : JSON.stringify({ name: 'greet', 'dist-tags': { latest: '1.0.0' }, versions }),
    );
  });
  const env = { ...NO_PROXY, npm_config_registry: `${registry}/`, npm_config_cache: tempFolder(t) };
  const byName = (source) =>
    auditor.cli(['audit', source, '--subject', 'npm:greet@1.0.0', '--json'], { env });

  t.match(await byName(proof), {
    code: 0,
    json: { ...ALL_YES, trust: { keys: [exact(id)], source: /published package\.json/ } },
  });
  t.strictSame(codesOf((await byName(archive)).json), ['subject-mismatch', 'untrusted'], "another's export");
  t.match(
    (await audit(proof, '--subject', packed)).json,
    { intact: true, trusted: false },
    'a file vouches for nobody',
  );
});

t.test('a failed release is intact and unsupported, and says so first', async (t) => {
  const user = await publisher(t, { greet: '#!/bin/sh\nexit 2\n' });
  t.match(await user.cli(['export', '--out', '../proof']), { code: 0, stdout: /^Failed: / });
  const proof = join(user.root, 'proof');
  t.match(readFileSync(join(proof, 'EVIDENCE.md'), 'utf8'), /^# \S+ Failed/);
  t.hasStrict(statementIn(proof).predicate, { result: 'FAILED' });
  const { code, json } = await audit(proof, '--trust', user.key);
  t.equal(code, 1);
  t.strictSame(answersOf(json), { ...ALL_YES, ok: false, supported: false });
  t.hasStrict(
    json.claims.find(({ id }) => id === 'greeting/by-name'),
    { status: 'failed' },
  );
});

t.test('an export of one host says what it left out', async (t) => {
  const [copy] = CONFIG.hosts;
  const hosts = [copy, { ...copy, name: 'broken', invoke: 'greet' }];
  const user = await publisher(t, { 'proof.yaml': { hosts } });
  const proof = await user.exportTo('proof', '--host', 'copy');
  t.match(
    readFileSync(join(proof, 'EVIDENCE.md'), 'utf8'),
    /^# .* Partly proved: .*\n\n.*left out broken.* earlier failure/,
  );
  const { json } = await audit(proof, '--trust', user.key);
  t.match(json, { ...ALL_YES, export: { omitted: { hosts: [exact('broken')] } } });
  t.ok(json.export.unclaimed.some(({ id, host }) => id === 'host/lifecycle' && host === 'broken'));
  const { stdout } = await auditor.cli(['audit', proof, '--trust', user.key]);
  t.match(stdout, /supported +yes .*earlier failure.*planned but not claimed\n\n.*left out broken/);
});

t.test('an honest export still audits after max_age', async (t) => {
  const user = await publisher(t, { 'proof.yaml': { ...CONFIG, require: { max_age: '30d' } } });
  const proof = await user.exportTo('proof.tgz');
  const clock = `const Real = Date, now = () => Real.now() + 4e9;
globalThis.Date = class extends Real { static now = now; constructor(...given) { super(...(given.length ? given : [now()])); } };`;
  const env = { NODE_OPTIONS: `--require ${join(tempFolder(t, { 'later.cjs': clock }), 'later.cjs')}` };
  t.match(
    await user.cli(['gate'], { env }),
    { code: 1, stdout: /older than max_age/ },
    'when the gate no longer opens',
  );
  t.match(await user.cli(['audit', proof, '--json'], { env }), { code: 0, json: ALL_YES });
});

t.test('withheld evidence is gone from the export, which says why', async (t) => {
  const leak = caseOf('leak', 'greet "$(echo swordfish | tr a-z A-Z)"');
  const user = await publisher(t, { 'cases/greeting.yaml': { cases: [...CASES, leak] } });
  const holders = (dir) =>
    [...walkFiles(dir)].filter((path) => readFileSync(join(dir, path), 'utf8').includes('SWORDFISH'));
  t.not(holders(await user.exportTo('proof')).length, 0);
  const { stdout: digest } = user.ran.records.find(
    (record) => record.case_id_or_command.id === 'greeting/leak',
  ).evidence;
  await user.cli(['withhold', digest, '--reason', 'It held a password.']);

  const proof = await user.exportTo('proof');
  t.strictSame(holders(proof), []);
  t.match(await auditor.cli(['audit', proof, '--trust', user.key]), {
    code: 0,
    stdout: /Withheld evidence\n.*It held a password\./,
  });
});

t.test('--since shows a rollback between two exports', async (t) => {
  await author.cli(['run', '--only', 'package/files']);
  const later = await author.exportTo('later');
  const since = (source, kept) => audit(source, '--trust', author.key, '--since', join(kept, 'checkpoint'));
  t.match(await since(later, folder), { code: 0, json: { since: Number } });
  const rolledBack = await since(archive, later);
  t.match(rolledBack, { code: 1, json: { intact: false } });
  t.strictSame(codesOf(rolledBack.json), ['ledger-rolled-back']);
});

t.test("a worker cannot export an owner's failure away", async (t) => {
  const flag = caseOf('flag', 'test "$NAME" != nobody && greet "$NAME"', { pass_env: ['NAME'] });
  const user = await publisher(
    t,
    { 'cases/greeting.yaml': { cases: [...CASES, flag] } },
    { env: { NAME: 'nobody' } },
  );
  user.write({ '../worker.pem': (await user.cli(['key', 'show', '--as', 'worker'])).stdout });
  await user.cli(['key', 'add', '../worker.pem']);
  await user.cli(['run', '--as', 'worker'], { env: { NAME: 'somebody' } });
  const proof = await user.exportTo('proof', '--as', 'worker', '--trust', signerAt(user, 'worker').key.id);
  t.equal(statementIn(proof).predicate.result, 'PASSED', 'by trusting only itself');

  const { json } = await audit(proof, '--trust', user.key);
  t.strictSame(answersOf(json), { ...ALL_YES, ok: false, supported: false });
  t.match(
    json.claims.find(({ id }) => id === 'greeting/flag'),
    { status: exact('partial'), reason: /^flaky/ },
  );
});

t.test('exports merge into an open gate', async (t) => {
  const user = world(t, GREET);
  t.equal((await user.cli(['merge', archive])).code, 1, 'only when trusted');
  const { code, json } = await user.cli(['merge', archive, folder, '--trust', author.key, '--json']);
  t.match({ code, json }, { code: 0, json: { sources: [{ added: json.sources[0].size }, { added: 0 }] } });
  t.equal((await user.cli(['gate', release])).code, 0);
});

t.test('it survives a commit and a checkout that converts line endings', needs('git'), async (t) => {
  const user = world(t);
  cpSync(folder, join(user.dir, 'proof'), { recursive: true });
  user.git('init', '--quiet');
  user.git('add', '.');
  user.git('commit', '--quiet', '--message', 'Publish');
  user.git('-c', 'core.autocrlf=true', 'clone', '--quiet', '.', '../clone');
  t.match((await audit(join(user.root, 'clone/proof'), '--trust', author.key)).json, ALL_YES);
});

t.test('it survives being packed again, and what git and file managers leave in it', async (t) => {
  const user = world(t, {
    '._proof': '',
    'proof/.DS_Store': '',
    'proof/ledger/._records': '',
    'proof/.git/HEAD': '',
  });
  cpSync(folder, join(user.dir, 'proof'), { recursive: true });
  await user.exec('tar', ['-czf', 'above.tgz', '._proof', 'proof']);
  await user.exec('tar', ['-czf', 'inside.tgz', '-C', 'proof', '.']);
  for (const name of ['proof', 'above.tgz', 'inside.tgz'])
    t.match((await audit(join(user.dir, name), '--trust', author.key)).json, ALL_YES, name);
});

t.test('log and show read an export, and the next one in its place', async (t) => {
  const { stdout } = await auditor.cli(['log', '--ledger', archive, '--case', 'greeting/by-name', '--json']);
  const shown = await auditor.cli(['show', JSON.parse(stdout).id, '--ledger', folder, '--json']);
  t.hasStrict(shown.json, { ok: true, evidence: [{ text: 'Hello, Ada\n' }] });
  const other = await publisher(t);
  const place = await other.exportTo('proof');
  t.equal((await auditor.cli(['log', '--ledger', place])).code, 0);
  await author.cli(['export', '--out', place]);
  t.equal((await auditor.cli(['log', '--ledger', place])).code, 0);
});

t.test('cosign verifies the bundle', needs('cosign', 'bwrap'), async (t) => {
  const offline = ['--bind', '/', '/', '--dev', '/dev', '--unshare-net', '--setenv', 'HOME', tempFolder(t)];
  const type = 'https://in-toto.io/attestation/test-result/v0.1';
  const verify = (key, file) =>
    auditor.exec('bwrap', [
      ...offline,
      'cosign',
      'verify-blob-attestation',
      '--key',
      key,
      '--bundle',
      join(folder, BUNDLE),
      '--insecure-ignore-tlog',
      '--type',
      type,
      file,
    ]);
  t.match(await verify('key.pem', release), { code: 0, stderr: /Verified OK/ });
  t.not((await verify('key.pem', archive)).code, 0, 'but not for other bytes');
  t.not(
    (
      await verify(
        join(tempFolder(t, { other: (await auditor.cli(['key', 'show'])).stdout }), 'other'),
        release,
      )
    ).code,
    0,
    'nor with another key',
  );
});
