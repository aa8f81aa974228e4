import t from 'tap';
import { gate, run } from '../../../src/index.js';
import { caseFile, notes, outcomes, recordOf } from '../../support/releases.js';
import { world } from '../../support/world.js';

function project(t, files) {
  const user = world(t, notes(files));
  process.env.PROOFLEDGER_HOME = user.home;
  return { cwd: user.dir, isolation: 'process', layer: 'behavior' };
}

t.test('a key of expect.files may be a glob', async (t) => {
  const made = 'mkdir -p out/deep; echo one >out/a.txt; echo two >out/deep/b.txt; touch .x.tmp "[id].js"';
  const FILES = {
    'left-over': [{ '*.tmp': 'absent' }, 'fail'],
    deep: [{ '**/b.txt': 'absent' }, 'fail'],
    braces: [{ './out/*.{txt,md}': 'absent' }, 'fail'],
    folder: [{ 'o?t/': 'absent' }, 'fail'],
    none: [{ '*.log': 'absent', 'gone/*': 'absent', '*.txt': 'absent' }, 'pass'],
    some: [{ 'out/*.txt': 'exists', '[id].js': 'exists' }, 'pass'],
    missing: [{ '*.log': 'exists' }, 'fail'],
    every: [{ 'out/**/*.txt': { matches: 'o' } }, 'pass'],
    'not-every': [{ 'out/**/*.txt': { contains: 'one' } }, 'fail'],
    'nothing-to-read': [{ '*.log': { not_contains: 'x' } }, 'fail'],
  };
  const each = (pick) => Object.entries(FILES).map(pick);
  const cases = each(([id, [files]]) => [id, { run: made, control: false, expect: { files } }]);
  const answer = await run(project(t, { 'cases/f.yaml': caseFile(Object.fromEntries(cases)) }));
  t.strictSame(outcomes(answer), Object.fromEntries(each(([id, [, result]]) => [`f/${id}`, result])));
  const observed = (id) => recordOf(answer, id).observed_evidence.checks[1].observed;
  t.equal(observed('f/left-over'), 'found .x.tmp');
  t.equal(observed('f/not-every'), 'out/deep/b.txt: "two"');
});

t.test('a check that could never fail is refused', async (t) => {
  const absent = (path) => ({ files: { [path]: 'absent' } });
  for (const [expect, message] of [
    ...['$HOME/.greetrc', '${HOME}/a', 'a/$NAME', '%APPDATA%/a', '~', '~ada/a', '{a,../b}', '{/etc,b}/c'].map(
      (path) => [absent(path), /f\.yaml:\d+: .*is not inside the workspace/],
    ),
    [absent('out\\a.txt'), /backslash/],
    [{ workspace: { only: ['a', '**'] } }, /allows every change/],
    ...['.*', '^.*$', 'yes|', '^\\s*', '(error)?$'].map((matches) => [{ stdout: { matches } }, /any text/]),
  ]) {
    const options = project(t, { 'cases/f.yaml': caseFile({ a: { run: 'true', expect } }) });
    await t.rejects(run(options), { message }, JSON.stringify(expect));
  }
  const expect = { ...absent('routes/$id.tsx'), stdout: { matches: ['^$', '^\\d*$', '^(?!x)', '[^a]+'] } };
  const options = project(t, { 'cases/f.yaml': caseFile({ a: { run: 'true', expect } }) });
  t.equal((await run({ ...options, dryRun: true })).planned.length, 1, 'and one that can is not');
});

t.test('cases that drop out, or test less than they seem to, get a warning', async (t) => {
  const some = caseFile({ a: { run: 'true' } });
  const options = project(t, {
    'cases/main.yaml': `cases:
  - id: a # a comment
    kind: positive
    fixture: data
    run: |
      greet a && greet b #fine
      echo done
    expect:
      stdout:
        contains: Hello #1 fan
        not_contains: 'Bye #2' #quoted
    untested: All else.
`,
    'cases/empty.yaml': '# Later.\n',
    'cases/more.yaml.txt': some,
    'cases/other.json': '{"cases": [{"kind": "positive"}]}',
    'cases/data/inner.yaml': some,
    'cases/data/settings.yaml': 'colour: red\n',
    'cases/data/settings.yaml.tpl': 'colour: red\n',
    'cases/main.yaml~': some,
    'cases/README.md': some,
  });
  const { warnings } = await run({ ...options, dryRun: true });
  t.strictSame(
    warnings.filter(({ code }) => code.startsWith('case-')).map(({ code, path, line }) => [code, path, line]),
    [
      ['case-file-empty', 'cases/empty.yaml', undefined],
      ['case-text-cut', 'cases/main.yaml', 10],
      ['case-failure-ignored', 'cases/main.yaml', 5],
      ['case-file-in-fixture', 'cases/data/inner.yaml', undefined],
      ['case-file-skipped', 'cases/more.yaml.txt', undefined],
      ['case-file-skipped', 'cases/other.json', undefined],
      ['case-unpaired', 'cases/main.yaml', undefined],
    ],
  );
  const alone = await gate({ ...project(t, { 'cases/more.yaml.txt': some }), advisory: true });
  t.match(alone.warnings.join(), /^cases\/more\.yaml\.txt: .*do not run/);
});
