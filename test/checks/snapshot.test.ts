import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { matchText } from '../../src/checks/matcher.js';
import { behavior, READ } from '../support/behavior.js';
import { caseFile, outcomes, recordOf } from '../support/releases.js';
import { SAVED_AS } from '../support/saved-as.js';

const diffOf = (wanted, text) =>
  matchText({ snapshot: 'a' }, text, undefined, { a: wanted })[0].observed.split('\n').slice(1);

t.test('a mismatch shows the lines that differ', async (t) => {
  t.strictSame(diffOf('a\nb\nc\nd\ne', 'a\nB\nc\nd\ne\nf \n'), [
    '@@ line 2',
    '  a',
    '- b',
    '+ B',
    '@@ line 6',
    '  e',
    '+ "f "',
  ]);
  t.strictSame(diffOf('a', ''), ['@@ line 1', '- a']);
  t.strictSame(diffOf('a', 'a\n\n'), ['@@ line 2', '  a', '+ ""']);
  const long = 'x'.repeat(500);
  t.strictSame(diffOf(`${long}1`, `${long}2`).slice(1), [
    `- ...${'x'.repeat(40)}1`,
    `+ ...${'x'.repeat(40)}2`,
  ]);
  t.equal(diffOf('a\n'.repeat(50_000), 'b\n'.repeat(50_000)).length, 43);
});

t.test('a snapshot is part of its case, however it was saved', async (t) => {
  const text = 'First draft.\ncafé in <tmp>/case/work\n';
  const expect = { stdout: { snapshot: 'out/a.yaml' } };
  const user = behavior(t, {
    'cases/s.yaml': caseFile({ a: { run: `${READ}; echo "café in $PWD"`, expect } }),
  });
  const after = async (content) => {
    if (content !== undefined) user.write({ 'cases/out/a.yaml': content });
    const { result, case_id_or_command } = recordOf(await user.run(), 's/a');
    return [result, case_id_or_command.digest];
  };
  t.equal((await after(undefined))[0], 'fail', 'a missing file never passes');
  const [result, digest] = await after(text);
  t.equal(result, 'pass');
  for (const form of ['a BOM', 'CRLF', 'UTF-16BE', 'no last newline'])
    t.strictSame(await after(SAVED_AS[form](text)), ['pass', digest], form);
  const [edited, other] = await after('Second draft.\n');
  t.strictSame([edited, other === digest], ['fail', false]);
});

t.test('a missing snapshot does not pass for empty output', async (t) => {
  const expect = { stderr: { snapshot: 'constructor' } };
  const { run } = behavior(t, { 'cases/s.yaml': caseFile({ a: { run: READ, expect } }) });
  t.strictSame(outcomes(await run()), { 's/a': 'fail' });
});

t.test('a snapshot lies in the project', async (t) => {
  for (const snapshot of ['../../a.txt', 'up/a.txt', 'dangling', 's.yaml']) {
    const user = behavior(t, {
      'cases/s.yaml': caseFile({ a: { run: READ, expect: { stdout: { snapshot } } } }),
    });
    symlinkSync(user.root, join(user.dir, 'cases/up'));
    symlinkSync(join(user.root, 'nothing'), join(user.dir, 'cases/dangling'));
    await t.rejects(user.run(), { message: /s\.yaml:2: the snapshot .* (lies outside|is this case file)/ });
  }
});
