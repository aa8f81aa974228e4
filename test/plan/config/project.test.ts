import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { loadCases } from '../../../src/plan/config/cases.js';
import { locateProject } from '../../../src/ecosystems/project.js';
import { exact } from '../../support/exact.js';
import { tempFolder } from '../../support/world.js';

delete process.env.PROOFLEDGER_LEDGER;

const family = (...cases) =>
  `cases:\n${cases.map((more) => `  - {kind: positive, untested: x, ${more}}\n`).join('')}`;
const plain = family('id: a, run: x');
const load = async (cwd) => loadCases(await locateProject({ cwd }));

t.test('the config and the ledger are found in the stated order', async (t) => {
  const cwd = tempFolder(t, {
    'sub/proof.yml': 'ledger: ../kept\ntrust: [key.pem, "SHA256:abc"]',
    'ci/other.yaml': 'ledger: here\nhosts: [npm@10.9.0, npm@11.0.0]',
    'a.tgz': '',
  });
  const ledger = async (options) => (await locateProject({ cwd, ...options })).ledger;
  t.equal(await ledger({}), join(cwd, '.proofledger/ledger'));
  t.equal(await ledger({ subject: 'a.tgz' }), join(cwd, '.proofledger/ledger'));
  t.equal(await ledger({ subject: 'sub' }), join(cwd, 'kept'));
  t.equal(await ledger({ subject: 'sub', config: 'ci/other.yaml' }), join(cwd, 'ci/here'));
  process.env.PROOFLEDGER_LEDGER = 'variable';
  t.equal(await ledger({ subject: 'sub' }), join(cwd, 'variable'));
  t.equal(await ledger({ subject: 'sub', ledger: 'flag' }), join(cwd, 'flag'));
  delete process.env.PROOFLEDGER_LEDGER;
  const { trust, goalsLedger } = await locateProject({ cwd, subject: 'sub' });
  t.strictSame(trust, [join(cwd, 'sub/key.pem'), 'SHA256:abc']);
  t.equal(goalsLedger, join(cwd, 'sub/.proofledger/goals'));
  await t.rejects(ledger({ config: 'absent.yaml' }), { code: exact('file-unreadable') });
});

t.test('no case drops out for its ending, or for lying in a linked folder', async (t) => {
  const dir = tempFolder(t, {
    'cases/loud.YAML': family('id: a, run: x'),
    'shared/far.yaml': family('id: a, run: x'),
  });
  symlinkSync('../shared', join(dir, 'cases/shared'));
  symlinkSync('..', join(dir, 'shared/loop'));
  t.strictSame(
    (await load(dir)).families.map(({ name }) => name),
    ['loud', 'far'],
  );
});

t.test('cases are loaded with their lines and fixtures', async (t) => {
  const dir = tempFolder(t, {
    'cases/greeting.yml': family('id: a, run: x', 'id: 2, run: x, fixture: data'),
    'cases/deep/empty.yaml': '# later\n',
    'cases/data/z.yaml': 'not: [a case',
    'cases/data/bin/go': '#!/bin/sh',
  });
  symlinkSync('../z.yaml', join(dir, 'cases/data/bin/link'));
  const { families, paths } = await load(dir);
  t.strictSame(
    families.map(({ name, file }) => [name, file]),
    [
      ['empty', 'cases/deep/empty.yaml'],
      ['greeting', 'cases/greeting.yml'],
    ],
  );
  t.strictSame(
    families[1].cases.map(({ id, line }) => [id, line]),
    [
      ['greeting/a', 2],
      ['greeting/2', 3],
    ],
  );
  t.strictSame(families[1].cases[1].fixture, [
    { path: 'bin/go', base64: btoa('#!/bin/sh'), executable: true },
    { path: 'bin/link', link: '../z.yaml' },
    { path: 'z.yaml', base64: btoa('not: [a case') },
  ]);
  t.ok(paths.includes(join(dir, 'cases')));

  symlinkSync('..', join(dir, 'cases/data/bin/up'));
  symlinkSync('bin/up/../greeting.yml', join(dir, 'cases/data/out'));
  await t.rejects(load(dir), { message: /^cases\/greeting.yml:3: .*a link that leaves it: out/ });
});

t.test('configured globs take both endings, and claim no folder of the release', async (t) => {
  const dir = tempFolder(t, {
    'proof.yaml': 'cases: ["./src/**/*.yaml", "!src/skip.yaml"]',
    'src/a.yml': plain,
    'src/skip.yaml': 'other: data',
    'src/node_modules/b.yaml': 'other: data',
  });
  t.strictSame((await load(dir)).paths, [join(dir, 'src/a.yml')]);
  t.strictSame(await load(tempFolder(t, { 'cases/data.txt': '' })), {
    families: [],
    paths: [],
    warnings: [],
  });
});

const config = (text) => ({ 'proof.yaml': text });
const one = (more) => ({ 'cases/f.yaml': family(`id: a, ${more}`) });
const refusals = [
  [{ 'proof.yaml': '', 'proof.yml': '' }, /two configs/],
  [config('package:\n  private_patterns:\n    - ok\n    - "a("'), /^proof.yaml:4: .*does not compile/],
  [config('hosts:\n  - npm\n  - name: npm'), /^proof.yaml:3: duplicate host "npm"/],
  [config('hosts: [claude-cod@2]'), /did you mean "claude-code"/],
  [config('hosts: [{name: make, invoke: greet}]'), /has no "install"/],
  [config('hosts: [{name: npm, install: x}]'), /built-in host "npm" takes no "install"/],
  [config('cases:\n  - proofs/*.yaml'), /^proof.yaml:2: no case file matches/],
  [
    { 'cases/f.yaml': family('id: a, run: x', 'id: a, run: y') },
    /^cases\/f.yaml:3: duplicate id "a".*line 2/,
  ],
  [{ 'cases/f.yaml': plain, 'cases/sub/f.yml': plain }, /"f" is already taken by cases\/f.yaml/],
  [{ 'cases/host.yaml': plain }, /taken by the built-in cases/],
  [one('network: true'), /^cases\/f.yaml:2: .*exactly one of .* has none/],
  [one('run: x, prompt: y'), /has run and prompt/],
  [one('run: x, expect: {response: {contains: y}}'), /expect.response does not apply to a run case/],
  [one('call: {tool: x}, expect: {exit: 1}'), /expect.exit does not apply to a call case/],
  [one('prompt: x, expect: {is_error: true}'), /expect.is_error does not apply/],
  [one('run: x, script: [{say: y}]'), /has run and script/],
  [one('run: x, baseline_prompt: y'), /baseline_prompt does not apply/],
  [one('script: [{say: y, exec: z}]'), /this has say and exec/],
  [one('script: [{exec: z, input: {}}]'), /input applies only to a turn with a tool/],
  [one('script: [{say: y}], layer: behavior'), /layer does not apply to a case with a script/],
  [one('prompt: x, expect: {skill: {used: a, unused: [a]}}'), /both used and unused/],
  [one('prompt: x, expect: {transcript: {matches: "("}}'), /does not compile/],
  [one('prompt: x, expect: {tools: {called: [{name: a, input: {matches: "("}}]}}'), /does not compile/],
  [one('run: x, permissions: [read]'), /permissions does not apply/],
  [one('run: x, hosts: [nmp]'), /unknown host "nmp"/],
  [one('run: x, timeout: 0s'), /timeout must be above zero/],
  [one('run: x, files: {../a: b}'), /not inside the workspace/],
  [one('run: x, files: {a: b, a/c: d}'), /"a" is a folder/],
  [one('run: x, expect: {files: {/a: absent}}'), /not inside the workspace/],
  [one('run: x, expect: {stdout: {matches: "("}}'), /does not compile/],
  [one('run: x, expect: {files: {a: {schema: {type: nope}}}}'), /JSON Schema does not compile/],
  [one('run: x, expect: {stdout: {ignore_case: true}}'), /cannot fail/],
  [one('run: x, fixture: absent'), /is not a folder/],
  [one('run: x, fixture: .'), /holds this case file/],
  [{ ...one('run: x, fixture: big'), 'cases/big/a': Buffer.alloc(2 ** 24) }, /larger than the limit/],
];
t.test('refusals', async (t) => {
  for (const [files, message] of refusals) await t.rejects(load(tempFolder(t, files)), { message });
});
