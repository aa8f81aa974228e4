/* oxlint-disable unicorn/no-thenable -- a key of case files */
import t from 'tap';
import { behavior, READ } from '../support/behavior.js';
import { outcomes } from '../support/releases.js';
import { family } from '../support/results.js';

t.test('every case must meet `always` as well as its own expectations', async (t) => {
  const always = {
    stdout: { contains: 'First' },
    stderr: { equals: '' },
    workspace: { only: ['*.txt'] },
    files: { '*.txt': { not_contains: 'oops' } },
    then: 'test ! -e bad.txt',
  };
  const good = `${READ}; echo fine >a.txt`;
  const own = { stdout: { contains: 'draft' }, files: { '*.txt': 'exists' }, then: ['test -e a.txt'] };
  const { run } = behavior(t, {
    'cases/a.yaml': {
      always,
      ...family({
        plain: { run: good },
        both: { run: good, expect: own },
        'own-fails': { run: good, expect: { stdout: { contains: 'Second' } } },
        'same-key': { run: 'echo draft | tee a.txt', expect: own },
        'same-file': { run: `${READ}; echo oops >a.txt`, expect: own },
        noisy: { run: `${good}; echo note >&2` },
        littering: { run: `${good}; touch b.log`, expect: { workspace: { only: ['*'] } } },
        afterwards: { run: `${good}; touch bad.txt`, expect: own },
      }),
    },
    'cases/b.yaml': {
      always: { exit: 'nonzero' },
      ...family({
        default: { run: `${READ} || exit 0; exit 3` },
        both: { run: `${READ}; exit 3`, expect: { exit: 3 } },
        clash: { run: READ, expect: { exit: 0 } },
      }),
    },
  });
  const results = Object.entries(outcomes(await run()));
  const withResult = (wanted) => results.filter(([, result]) => result === wanted).map(([id]) => id);
  t.strictSame(withResult('pass'), ['a/plain', 'a/both', 'b/default', 'b/both']);
  t.equal(withResult('fail').length, 7);
});

t.test('an `always` that a case could not fail is refused at its own line', async (t) => {
  for (const [always, message] of [
    ['response: { contains: a }', /a\.yaml:2: always\.response does not apply to the run case "one"/],
    ["stdout: { matches: '(' }", /a\.yaml:2: .*does not compile/],
    ['files: { $HOME/a: absent }', /a\.yaml:2: .*not inside the workspace/],
  ]) {
    const text = `always:\n  ${always}\ncases:\n  - { id: one, kind: positive, run: ls, untested: x }\n`;
    await t.rejects(behavior(t, { 'cases/a.yaml': text }).run(), { message });
  }
});
