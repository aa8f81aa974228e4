import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { evaluateMission } from '../../src/index.js';
import { exact } from '../support/exact.js';
import { world } from '../support/world.js';

t.setTimeout(300_000);

/** A git repository that holds a mission, written as JSON, which is YAML too. */
function project(t, mission, files = {}) {
  const user = world(t, { ...files, 'mission.yaml': { mission: { title: 't', goal: 'g', ...mission } } });
  process.env.PROOFLEDGER_HOME = user.home;
  user.git('init', '-q');
  const commit = () => [user.git('add', '-A'), user.git('commit', '-qm', 'work')];
  commit();
  const evaluate = () => evaluateMission(user.dir);
  return { ...user, commit, evaluate, first: async () => (await evaluate()).criteria[0] };
}

t.test('refs and existence phrases', async (t) => {
  const CRITERIA = [
    ['pass', 'command', 'test -f a.md'],
    ['fail', 'command', 'echo broken >&2; exit 3', /3[^]*broken/],
    ['fail', 'command', 'false | cat'],
    ['fail', 'command', 'no-such-program'],
    ['pass', 'command', 'head -c 20000000 /dev/zero | tr "\\0" x'],
    ['pass', 'command', 'test -z "$PROOFLEDGER_HOME$PROOFLEDGER_KEY"'],
    ['pass', 'file-exists', 'a.md'],
    ['pass', 'file-exists', 'dist/built.js'],
    ['fail', 'file-exists', 'absent.md'],
    ['fail', 'file-exists', 'empty.md', /empty|nothing/],
    ['pass', 'file-exists', 'docs'],
    ['fail', 'file-exists', '../outside.md', /outside/],
    ['fail', 'file-exists', 'link.md', /outside/],
    ['pass', 'file-contains', 'a.md::std::vector'],
    ['pass', 'file-contains', 'windows.md::né\nb'],
    ['fail', 'file-contains', 'a.md::absent'],
    ['fail', 'file-contains', '../outside.md::text', /outside/],
    ['pass', '`docs/é b.md` exists.'],
    ['pass', 'a.md 파일 존재'],
    ['pass', 'docs/ exists'],
    ['fail', 'docs file exists'],
    ['fail', 'empty.md exists'],
    ['pass', 'old.md does not exist'],
    ['fail', 'empty.md does not exist'],
    ['fail', 'docs/ does not exist'],
    ['fail', '../absent.md does not exist'],
    ['pending', 'No bug exists'],
    ['pending', 'All tests pass', undefined, /\{ index: 27, kind: command, value: "npm test" \}/],
    ['pending', '`touch ran` succeeds'],
    ['pass', 'docs exists'],
    ['fail', 'The file docs exists'],
    ['fail', 'file-exists', 'hollow', /empty/],
  ];
  const user = project(
    t,
    {
      done_when: CRITERIA.map(([, text, value]) => (value ? `${text}: ${value}` : text)),
      done_when_refs: CRITERIA.flatMap(([, kind, value], index) => (value ? { index, kind, value } : [])),
    },
    {
      'a.md': 'uses std::vector\n',
      'empty.md': '',
      'windows.md': Buffer.from('\ufeffné\r\nb', 'utf16le'),
      'docs/é b.md': 'x',
      'dist/built.js': 'x',
      '.gitignore': 'dist\nlink.md\n',
      'package.json': { private: true, scripts: { test: 'touch ran' } },
    },
  );
  mkdirSync(join(user.dir, 'hollow'));
  writeFileSync(join(user.root, 'outside.md'), 'text');
  symlinkSync('../outside.md', join(user.dir, 'link.md'));
  const { ok, criteria } = await user.evaluate();
  for (const [index, [status, , , reason = /./]] of CRITERIA.entries()) {
    t.match(
      criteria[index],
      { status: exact(status), passed: status === 'pass', reason },
      criteria[index].criterion,
    );
  }
  t.notOk(ok);
  t.equal(user.git('status', '--porcelain'), '', 'no command was guessed and run');
});

t.test('the command prints a checklist, records, and exits 0 only when all pass', async (t) => {
  const user = project(t, {
    done_when: ['a.md exists', 'unit', 'b.md exists'],
    done_when_refs: [{ index: 0, kind: 'eval-ref', value: 'unit' }],
    evals: [
      {
        name: 'unit',
        type: 'automated',
        command: 'echo run >> ../runs',
        pass_criteria: 'coverage above 90%',
      },
      { name: 'bench', type: 'automated', command: 'touch ran', pass_criteria: 'quick' },
    ],
    approvals: [{ gate: 'design', approver: 'human' }],
  });
  const open = await user.cli(['mission', 'eval']);
  t.match(open, {
    code: 1,
    stdout: /^2\/3 criteria passed\n\[x\] a.md exists\n\[x\] unit\n\[ \] b.md exists\n {4}fail: /,
  });
  t.match(open.stdout, /Untested\n.*coverage above 90%\n.*bench.*\n.*design/);
  t.equal(user.read('../runs'), 'run\n', 'an eval that two criteria share runs once');
  user.write({ 'b.md': 'x' });
  const done = await user.cli(['mission', 'eval', 'project', '--json'], { cwd: '..' });
  t.hasStrict([done.code, done.json], [0, { summary: '3/3 criteria passed' }]);
  t.match(await user.cli(['log', '--ledger', '.proofledger/goals', '--json']), {
    code: 0,
    stdout: /"layer":"goal"/,
  });
  t.equal((await user.cli(['mission', 'validate'])).code, 0);
});

t.test('a pass that cannot be relied on is pending', async (t) => {
  const mission = (value) => ({ done_when: ['a'], done_when_refs: [{ index: 0, kind: 'command', value }] });
  const writes = project(t, { ...mission('echo x > made.txt'), done_when: ['a', 'mission.yaml exists'] });
  t.match(
    await writes.evaluate(),
    exact({
      ok: false,
      criteria: [{ status: 'pending', reason: /made\.txt/ }, { status: 'pass' }],
    }),
  );
  const flaky = project(t, mission('test -f ../second || ! touch ../second'));
  t.hasStrict(await flaky.first(), { status: 'fail' });
  t.match(await flaky.first(), { status: exact('pending'), reason: /flaky/ });
});

t.test('a file that git ignores is looked at afresh', async (t) => {
  const user = project(t, { done_when: ['dist/app.js exists'] }, { '.gitignore': 'dist\n' });
  t.hasStrict(await user.first(), { status: 'fail' });
  user.write({ 'dist/app.js': 'x' });
  t.hasStrict(await user.first(), { status: 'pass' });
});

t.test('a recorded verdict is tied to the tree on which it was first read', async (t) => {
  const FILE = '.mission/evals/review.result.yaml';
  const user = project(
    t,
    { done_when: ['review'], evals: [{ name: 'review', type: 'llm-judge', pass_criteria: 'p' }] },
    { 'a.js': '1' },
  );
  const after = (files) => (user.write(files), user.first());
  t.match(await user.first(), { status: exact('pending'), reason: FILE });
  for (const text of ['passed: "true"', 'passed: yes', 'reason: skipped', '']) {
    const reason = /format error: .*review\.result\.yaml:1: .*passed/;
    t.match(await after({ [FILE]: text }), { status: exact('fail'), reason }, JSON.stringify(text));
  }
  t.match(await user.cli(['mission', 'eval']), { code: 2, stdout: /^0\/1/, stderr: /result\.yaml:1: / });
  t.match(await after({ [FILE]: 'passed: false\nreason: too vague' }), {
    status: exact('fail'),
    reason: /too vague/,
  });
  t.hasStrict(
    await after({ [FILE]: 'passed: true' }),
    { status: 'pass' },
    'a later verdict replaces the first',
  );
  t.hasStrict(await user.first(), { status: 'pass' });
  t.match(await after({ 'a.js': '2' }), { status: exact('pending'), reason: /stale/ });
  t.hasStrict(await user.first(), { status: 'pending' }, 'asking again does not renew it');
  t.hasStrict(await after({ [FILE]: 'passed: true\nreason: read again' }), { status: 'pass' });
  t.hasStrict(
    await after({ [FILE]: 'passed: true' }),
    { status: 'pending' },
    'nor does putting the old file back',
  );
  t.hasStrict(await after({ 'a.js': '1' }), { status: 'pass' }, 'it still holds for its own tree');
});

t.test('design documents', async (t) => {
  const NAME = 'architecture_doc_freshness';
  const files = { 'src/a.js': '1', 'docs/design.md': '1' };
  const design_refs = { architecture: 'docs/design.md' };
  const user = project(t, { done_when: [NAME], design_refs }, files);
  t.match(await user.evaluate(), { ok: true, warnings: { length: 0 } });
  user.write({ 'src/a.js': '2' });
  t.match(await user.first(), { status: exact('fail'), reason: /uncommitted/ });
  user.commit();
  t.match(await user.evaluate(), {
    criteria: [{ status: exact('fail') }],
    warnings: [/design\.md is stale/],
  });
  user.write({ 'docs/design.md': '2' });
  user.commit();
  t.hasStrict(await user.first(), { status: 'pass' });

  t.hasStrict(
    await project(t, { done_when: [NAME] }).first(),
    { status: 'pending' },
    'nothing to check is no pass',
  );
  const verdict = { [`.mission/evals/${NAME}.result.yaml`]: 'passed: true' };
  const judged = {
    done_when: [NAME],
    design_refs,
    evals: [{ name: NAME, type: 'llm-eval', pass_criteria: 'p' }],
  };
  t.match(await project(t, judged, verdict).first(), { status: exact('fail'), reason: /missing/ });
  t.hasStrict(await project(t, judged, files).first(), { status: 'pending' });
  const automated = {
    ...judged,
    evals: [{ name: NAME, type: 'automated', command: 'true', pass_criteria: 'p' }],
  };
  t.match(await project(t, automated).evaluate(), { ok: true, warnings: [/missing/] });
});
