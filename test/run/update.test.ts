import { existsSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { behavior, READ } from '../support/behavior.js';
import { caseFile, outcomes } from '../support/releases.js';

const printing = (snapshot, run) => ({ run, expect: { stdout: { snapshot } } });

t.test('an update writes the snapshots, and records nothing', async (t) => {
  const user = behavior(t, {
    'cases/s.yaml': caseFile({
      fresh: printing('new/a.txt', `${READ}; echo "$PWD"`),
      changed: { run: `${READ} >out`, expect: { files: { out: { snapshot: 'b.txt' } } } },
      same: printing('c.txt', READ),
      odd: printing('d.txt', `${READ}; printf 'a\\rb\\r\\n\\n'`),
      empty: printing('e.txt', `${READ} >/dev/null`),
    }),
    'cases/b.txt': 'Older.\n',
    'cases/c.txt': '\ufeffFirst draft.\r\n',
  });
  const { ok, run, updated } = await user.run({ update: true });
  t.strictSame([ok, run], [true, null]);
  t.strictSame(updated, ['cases/new/a.txt', 'cases/b.txt', 'cases/d.txt', 'cases/e.txt']);
  t.equal(user.read('cases/new/a.txt'), 'First draft.\n<tmp>/case/work\n');
  t.equal(user.read('cases/c.txt'), '\ufeffFirst draft.\r\n');
  t.notOk(existsSync(user.ledger));
  t.strictSame(new Set(Object.values(outcomes(await user.run()))), new Set(['pass']));
});

t.test('an update accepts no crash, and no text that differs each time', async (t) => {
  const user = behavior(t, {
    'cases/s.yaml': caseFile({
      crash: printing('crash.txt', 'echo half; exit 1'),
      random: printing('random.txt', `${READ}; echo $RANDOM $RANDOM $RANDOM`),
      first: printing('shared.txt', READ),
      second: printing('shared.txt', `${READ}; echo more`),
    }),
  });
  const answer = await user.run({ update: true });
  t.strictSame(outcomes(answer), {
    's/crash': 'fail',
    's/random': 'fail',
    's/first': 'pass',
    's/second': 'fail',
  });
  t.notOk(existsSync(join(user.dir, 'cases/crash.txt')));
  t.equal(answer.ok, false);
});
