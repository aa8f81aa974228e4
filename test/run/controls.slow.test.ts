// Cases that prove nothing, or not enough: controls, pairs, trials and reviews.
import t from 'tap';
import { parse } from 'yaml';
import { exact } from '../support/exact.js';
import { caseFile, claimOf, greet, notes, outcomes, recordOf } from '../support/releases.js';
import { world } from '../support/world.js';

const READ = 'grep -q draft "$PROOF_SUBJECT/notes.txt"';
const NEGATIVE = { kind: 'negative', run: 'grep final "$PROOF_SUBJECT/notes.txt"', expect: { exit: 1 } };

t.test('a case that passes without the release is vacuous', async (t) => {
  const cases = caseFile({
    real: { run: 'greet Ada' },
    'or-true': { run: 'greet x || true' },
    negated: { kind: 'negative', run: '! greet' },
    nonzero: { kind: 'negative', run: 'greet', expect: { exit: 'nonzero' } },
    npx: { run: 'npx greet Ada' },
    unchecked: { run: 'true', control: false },
  });
  const { cli } = world(t, greet({}, { 'cases/c.yaml': cases }));
  const run = await cli(['run', '--layer', 'behavior', '--json']);
  t.equal(run.code, 1);
  t.strictSame(outcomes(run.json), {
    'c/real': 'pass',
    'c/or-true': 'vacuous',
    'c/negated': 'vacuous',
    'c/nonzero': 'pass',
    'c/npx': 'pass',
    'c/unchecked': 'pass',
  });
  t.match(recordOf(run.json, 'c/unchecked').untested_boundary.join('\n'), /control is off/);
  t.match(claimOf((await cli(['gate', '--json'])).json, 'c/or-true'), {
    status: exact('partial'),
    reason: /^vacuous/,
  });
});

t.test('a lone positive is unpaired', async (t) => {
  const { cli, write } = world(t, notes({ 'cases/c.yaml': caseFile({ read: { run: READ } }) }));
  t.equal((await cli(['run'])).code, 0);
  const gate = await cli(['gate', '--json']);
  t.equal(gate.code, 1);
  t.match(claimOf(gate.json, 'c/read'), { status: exact('partial'), reason: /^unpaired/ });

  write({ 'cases/c.yaml': caseFile({ read: { run: READ }, final: NEGATIVE }) });
  await cli(['run', '--only', 'c/final']);
  t.equal((await cli(['gate'])).code, 0);
});

t.test('a failure is not retried away', async (t) => {
  const coin = { run: `${READ} && test "$COIN" = heads`, pass_env: ['COIN'] };
  const { cli, write } = world(t, notes({ 'cases/c.yaml': caseFile({ coin, final: NEGATIVE }) }));
  t.equal((await cli(['run'], { env: { COIN: 'tails' } })).code, 1);
  const again = await cli(['run', '--only', 'c/coin', '--repeat', '3', '--baseline'], {
    env: { COIN: 'heads' },
  });
  t.match(again, { code: 0, stdout: '3 of 3 passed, baseline 0 of 3' });
  const gate = await cli(['gate', '--json']);
  t.equal(gate.code, 1);
  t.match(claimOf(gate.json, 'c/coin'), { status: exact('partial'), reason: /^flaky: 3 of 4/ });

  write({ 'cases/c.yaml': caseFile({ coin: { ...coin, trials: 2 }, final: NEGATIVE }) });
  const edited = await cli(['run', '--only', 'c/coin', '--json'], { env: { COIN: 'heads' } });
  t.strictSame(
    edited.json.records.map(({ trial }) => trial),
    [1, 2],
  );
  t.match(await cli(['gate']), { code: 0, stdout: /Earlier failures\n.*c\/coin.*then edited/ });
});

t.test('manual questions wait for a review', async (t) => {
  const cases = caseFile({ tone: { run: READ, manual: 'Is it polite?' }, final: NEGATIVE });
  const { cli, write } = world(t, notes({ 'cases/c.yaml': cases }));
  const review = (...args) => cli(['review', ...args, '--reason', 'I read it.']);
  const status = async () => claimOf((await cli(['gate', '--json'])).json, 'c/tone');

  const run = await cli(['run', '--json']);
  t.hasStrict([run.code, outcomes(run.json)], [0, { 'c/tone': 'manual' }]);
  t.match(await status(), { status: exact('partial'), reason: /^manual/ });
  t.match(await review('c/tone'), { code: 2, stderr: '--pass or --fail' });
  t.match(await review('c/final', '--pass'), { code: 2, stderr: 'no `manual` questions' });
  t.match(await review('c/tnoe', '--pass'), { code: 2, stderr: 'Did you mean c/tone?' });

  write({ '../worker.pem': (await cli(['key', 'show', '--as', 'worker'])).stdout });
  await cli(['key', 'add', '../worker.pem']);
  t.match(await review('c/tone', '--pass', '--as', 'worker'), { code: 2, stderr: 'a worker may not review' });

  t.equal((await review('c/tone', '--pass')).code, 0);
  t.hasStrict(await status(), { status: 'verified' });

  write({ 'notes.txt': 'Second draft.\n' });
  t.match(await review('c/tone', '--pass'), { code: 2, stderr: 'no result on these bytes' });
  await cli(['run']);
  t.hasStrict(await status(), { status: 'partial' }, 'a review does not outlive its bytes');
  await review('c/tone', '--fail');
  await review('c/tone', '--pass');
  t.hasStrict(await status(), { status: 'failed' }, 'a no stands');
});

t.test('every expectation of a command can pass and can fail', async (t) => {
  const run = `cat - in.txt "$PROOF_SUBJECT/notes.txt"; echo "$WORD" >&2; echo '{"a":1,"b":2}' > out.json; exit 3`;
  const pairs = {
    exit: [{ exit: 3 }, { exit: 4 }],
    stdout: [{ stdout: { equals: 'piped\nfile\nFirst draft.' } }, { stdout: { max_lines: 2 } }],
    stderr: [{ stderr: { contains: 'WORD', ignore_case: true } }, { stderr: { not_contains: 'word' } }],
    files: [{ files: { 'out.json': { json: { a: 1 } }, gone: 'absent' } }, { files: { gone: 'exists' } }],
    workspace: [{ workspace: { only: ['*.json'] } }, { workspace: 'unchanged' }],
    afterwards: [parse('then: [test -s out.json]'), parse('then: [test -s gone]')],
  };
  const input = { run, stdin: 'piped\n', files: { 'in.txt': 'file\n' }, env: { WORD: 'word' } };
  const cases = Object.fromEntries(
    Object.entries(pairs).flatMap(([key, [good, bad]]) => [
      [`${key}-pass`, { ...input, expect: { exit: 3, ...good } }],
      [`${key}-fail`, { ...input, expect: { exit: 3, ...bad } }],
    ]),
  );
  const { cli } = world(t, notes({ 'cases/c.yaml': caseFile(cases) }));
  const { json } = await cli(['run', '--layer', 'behavior', '--json']);
  t.strictSame(outcomes(json), Object.fromEntries(Object.keys(cases).map((id) => [`c/${id}`, id.slice(-4)])));
});
