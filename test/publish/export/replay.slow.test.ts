import { existsSync, readdirSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import t from 'tap';
import * as library from '../../../src/index.js';
import { exact } from '../../support/exact.js';
import { CASES, caseOf, CONFIG, publisher, signAgain } from '../../support/exports.js';
import { needs } from '../../support/needs.js';
import { tempFolder, world } from '../../support/world.js';

const withCases = (...more) => ({ 'cases/greeting.yaml': { cases: [...CASES, ...more] } });
const pathWith = (t, programs) => `${tempFolder(t, programs)}${delimiter}${process.env.PATH}`;
const named = (list, id) => list.find((item) => item.id === id);
const author = await publisher(t, {
  ...withCases(
    caseOf('fixture', 'greet "$(cat name)"', { fixture: 'names', expect: { stdout: { contains: 'Grace' } } }),
  ),
  'cases/names/name': 'Grace',
});
const proof = await author.exportTo('proof.tgz');
const replay = (t, source, flags = [], env = {}) =>
  world(t).cli(['replay', source, '--json', ...flags], { env });

t.test('a stranger with an empty home folder', needs('bwrap'), async (t) => {
  const user = world(t);
  const { code, json } = await user.cli(['replay', proof, '--json']);
  t.hasStrict(
    { code, json },
    { code: 0, json: { ok: true, intact: true, supported: true, subject: author.ran.subject } },
  );
  t.strictSame(
    json.claims.map(({ id }) => id),
    author.ran.records.map((record) => record.case_id_or_command.id),
  );
  t.strictSame([json.skipped, json.environment], [[], []]);
  t.notOk(existsSync(user.home), 'makes no key');
  t.strictSame(readdirSync(user.dir), [], 'and no ledger');
});

t.test('without bubblewrap it needs --isolation process', needs('bwrap'), async (t) => {
  const env = { PATH: pathWith(t, { bwrap: '#!/bin/sh\necho "no namespaces" >&2\nexit 1\n' }) };
  for (const flags of [[], ['--isolation', 'auto']]) {
    t.match(await replay(t, proof, flags, env), {
      code: 2,
      json: { error: { next: /--isolation process/ } },
    });
  }
  const { code, json } = await replay(t, proof, ['--isolation', 'process', '--only', 'greeting'], env);
  t.equal(code, 0);
  t.strictSame(json.environment, [{ what: 'isolation', recorded: 'bubblewrap', replayed: 'process' }]);
});

t.test('it names each difference in outcome and in environment', needs('bwrap'), async (t) => {
  const tool = (version, word) => ({
    PATH: pathWith(t, { oracle: `#!/bin/sh\n[ "$1" ] && echo ${version} || echo ${word}\n` }),
  });
  const asks = caseOf('asks', 'greet "$(oracle)"', {
    tools: { oracle: 'oracle --version' },
    expect: { stdout: { contains: 'Ada' } },
  });
  const source = await (await publisher(t, withCases(asks), { env: tool('1.0', 'Ada') })).exportTo('proof');

  const { code, stdout } = await world(t).cli(['replay', source, '--only', 'greeting'], {
    env: tool('2.0', 'Bob'),
  });
  t.equal(code, 1);
  t.match(
    stdout,
    /greeting\/asks on copy: recorded pass, here fail\n +stdout: expected .*Ada.*observed .*Bob/,
  );
  t.match(stdout, 'oracle: recorded 1.0, here 2.0');
  t.match(stdout, 'Not reproduced: 1 of 3 claims');

  const broken = await replay(t, source, ['--only', 'greeting']);
  t.hasStrict(
    broken,
    { code: 2, json: { ok: false, error: { code: 'harness' }, skipped: [{ id: 'greeting/asks' }] } },
    'a missing tool is no difference',
  );
});

t.test('a failure that comes again is reproduced, and said to be one', needs('bwrap'), async (t) => {
  const source = await (await publisher(t, withCases(caseOf('wrong', 'greet')))).exportTo('proof');
  const { code, stdout } = await world(t).cli(['replay', source, '--only', 'greeting']);
  t.equal(code, 0);
  t.match(stdout, /Not passing, as recorded\n +greeting\/wrong on copy: recorded fail, here fail/);
  t.match(stdout, 'does not support its claims');
});

t.test(
  "a stranger's case gets your variables and network only when you say so",
  needs('bwrap'),
  async (t) => {
    const cases = withCases(
      caseOf('variable', 'greet "$NAME"', { pass_env: ['NAME'] }),
      caseOf('online', 'greet you', { network: true }),
    );
    const env = { NAME: 'somebody' };
    const source = await (await publisher(t, cases, { env })).exportTo('proof');
    const guarded = (await replay(t, source, ['--only', 'greeting'], env)).json;
    t.match(guarded.skipped, [
      { id: exact('greeting/variable'), reason: '--pass-env NAME' },
      { id: exact('greeting/online'), reason: '--network' },
    ]);
    t.equal(guarded.claims.length, 2);
    const longer = await library.replay({ source, only: 'greeting', passEnv: 'OTHER_NAME' });
    t.match(longer.skipped, exact(guarded.skipped), 'a grant is of one whole name');
    const granted = (await replay(t, source, ['--only', 'greeting', '--network', '--pass-env', 'NAME'], env))
      .json;
    t.match(granted, { ok: true, skipped: { length: 0 }, claims: { length: 4 } });
  },
);

t.test('what is installed beside the subject comes with the export', needs('bwrap', 'npm'), async (t) => {
  const uses = caseOf('uses', `node -p "require('greet')(require('names'))"`, {
    expect: { stdout: { equals: 'Hello, Ada' } },
  });
  const user = await publisher(t, {
    'package.json': { name: 'greet', version: '1.0.0', files: ['index.js'] },
    'index.js': 'module.exports = (name) => `Hello, ${name}`;',
    '../names/package.json': { name: 'names', version: '1.0.0' },
    '../names/index.js': "module.exports = 'Ada';",
    'proof.yaml': { with: ['../names'] },
    'cases/greeting.yaml': { cases: [uses] },
  });
  const source = await user.exportTo('proof');
  t.equal(readdirSync(join(source, 'with')).length, 1);
  const { code, json } = await replay(t, source);
  t.equal(code, 0);
  t.hasStrict(named(json.claims, 'greeting/uses'), { replayed: ['pass'], same: true });
  t.strictSame(json.environment, []);

  rmSync(join(source, 'with'), { recursive: true });
  signAgain(source, user.signer, (basis) => delete basis.files[`with/${basis.with.pop().digest}.tgz`]);
  t.hasStrict(
    (await replay(t, source)).json,
    { intact: false, findings: [{ code: 'statement-contradicted' }] },
    'and cannot be left out',
  );
});

t.test('a waived failure outside the archive is no difference', needs('bwrap'), async (t) => {
  const waive = [{ case: 'package/privacy', path: 'cases/**', reason: 'A test input.' }];
  const user = await publisher(t, {
    'proof.yaml': { ...CONFIG, waive, package: { private_patterns: ['Other\\snames'] } },
  });
  const { code, json } = await replay(t, await user.exportTo('proof'), ['--only', 'package']);
  t.match(
    { code, json },
    { code: 0, json: { supported: true, skipped: [{ id: exact('package/privacy'), reason: 'checkout' }] } },
  );
});

t.test('it runs nothing that is untrusted or undefined', async (t) => {
  const other = `SHA256:${'A'.repeat(43)}`;
  t.match(await replay(t, proof, ['--trust', other]), {
    code: 1,
    json: { intact: true, claims: { length: 0 }, findings: [{ code: exact('untrusted') }] },
  });
  const [plan] = (await author.cli(['log', '--type', 'plan', '--json'])).stdout.split('\n');
  await author.cli([
    'withhold',
    JSON.parse(plan).predicate.evidence.work,
    '--reason',
    'A case held a secret.',
  ]);
  t.match(await replay(t, await author.exportTo('withheld')), {
    code: 2,
    json: { error: { message: /withheld, or had a secret/ } },
  });
});
