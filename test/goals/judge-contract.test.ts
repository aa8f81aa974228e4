import { existsSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { ambiguityOf, readClauses } from '../../src/goals/judge/clauses.js';
import { parseContract } from '../../src/goals/judge/contract.js';
import { contractChanges, resolveContract, thresholdWarnings } from '../../src/goals/judge/settings.js';
import { exact } from '../support/exact.js';
import { world } from '../support/world.js';

t.test('clauses', async (t) => {
  const CLAUSES = [
    [
      'Speed up v1.2, but it must not drop rows, keys and indexes.',
      ['it must not drop rows, keys and indexes'],
      [],
    ],
    [
      'Never log tokens and always retry; ideally, keep it small',
      ['Never log tokens', 'always retry'],
      ['ideally, keep it small'],
    ],
    ['Add a cache. Keep the API, if possible.', [], ['Keep the API, if possible']],
    ['Buy mustard whenever needed', [], []],
  ];
  for (const [goal, constraints, preferences] of CLAUSES) {
    const clauses = readClauses(goal);
    t.strictSame([clauses.constraints, clauses.preferences], [constraints, preferences], goal);
  }
});

t.test('ambiguity', async (t) => {
  const GOALS = [
    ['Make it faster', /under 10 words/],
    ['Prefer small functions', /under 10 words/],
    ['Rewrite the importer so that it streams rows from the archive', /neither/],
    ['It must look better and feel really nice', /subjective/],
    ['Tests must pass', /^clear$/],
    ['Rewrite the importer so that it streams rows, ideally with no new package', /^clear$/],
  ];
  for (const [goal, why] of GOALS) t.match(ambiguityOf(goal, readClauses(goal)) ?? 'clear', why, goal);
});

t.test('a goal.yaml that could not be judged is refused, with its line', async (t) => {
  const REFUSED = [
    ['[]', /criteria is empty/],
    ['[{name: a, check: x, measure: y}]', /both/],
    ['[{name: a, measure: y}]', /needs a direction/],
    ['[{name: a, check: x, target: 1}]', /target but no measure/],
    ['[{name: a, weight: 0}]', /weight/],
    ['[{name: a, measure: y, direction: lower, target: .nan}]', /target/],
    ['[{name: a}, {name: a}]', /duplicate name/],
    ['[{name: a, chek: x}]', /did you mean "check"/],
  ];
  for (const [criteria, message] of REFUSED) {
    const wanted = new RegExp(`^goal.yaml:2: .*${message.source}`);
    t.throws(() => parseContract(`goal: g\ncriteria: ${criteria}`, 'goal.yaml'), wanted, criteria);
  }
});

t.test('thresholds', async (t) => {
  const terms = (more) => resolveContract({ goal: 'g', criteria: [], ...more });
  t.strictSame(terms({ risk: 'aggressive', stop_when: 'perfect' }).thresholds, {
    accept: 0.55,
    stop: 0.98,
    rollback: 0.2,
  });
  t.strictSame(thresholdWarnings(terms({})), []);
  t.match(thresholdWarnings(terms({ risk: 'conservative', stop_when: 'minimum-viable' })), [/out of order/]);
  t.match(thresholdWarnings(terms({ thresholds: { rollback: 0.8 } })), [/out of order/]);
});

t.test('only a change of meaning is an edit', async (t) => {
  const before = {
    goal: 'g',
    criteria: [{ name: 'a', check: 'x' }, { name: 'b' }],
    failures: [{ name: 'f' }],
  };
  const same = {
    ...before,
    risk: 'balanced',
    budget: 10,
    criteria: [{ name: 'b', weight: 1 }, before.criteria[0]],
  };
  t.strictSame(contractChanges(before, same), []);
  t.strictSame(
    contractChanges(before, { goal: 'g', criteria: [{ name: 'a', check: 'true' }, { name: 'b' }] }),
    ['criterion a: check changed from "x" to "true"', 'failure condition f was removed'],
  );
});

t.test('goal contract, with flags', async (t) => {
  const user = world(t);
  const contract = (...args) => user.cli(['goal', 'contract', ...args]);
  t.match(await contract('Make it better'), { code: 2, stderr: /ambiguous[^]*--priority[^]*--risk/ });
  t.match(await contract('g', '--check', 'a=x', '--target', 'a=1'), { code: 2, stderr: /no measure/ });
  t.match(await contract('g', '--check', 'a='), { code: 2, stderr: /empty/ });
  t.match(await contract('g', ...'abcd'.split('').flatMap((name) => ['--priority', name])), {
    code: 2,
    stderr: /three/,
  });
  t.notOk(existsSync(join(user.dir, 'goal.yaml')));

  const args = [
    'Cut the size: it must not lose the license banner, and ideally stays readable',
    '--lower=size=wc -c < app.js',
    '--target=size=10',
    '--check=lint=A=1 npm run lint',
    '--priority=lint',
    '--priority=size',
    '--unless=tests break=npm test',
    '--risk=conservative',
  ];
  t.match(await contract(...args), {
    code: 0,
    stdout: /size +weight 0.7 +lower is better, target 10[^]*accept at 0.8/,
  });
  const { criteria, failures } = parseContract(user.read('goal.yaml'), 'goal.yaml');
  t.strictSame(criteria, [
    { name: 'lint', weight: 1, check: 'A=1 npm run lint' },
    { name: 'size', weight: 0.7, measure: 'wc -c < app.js', direction: 'lower', target: 10 },
    { name: 'ideally stays readable', weight: 0.4 },
  ]);
  t.match(
    failures,
    exact([
      { name: 'tests break', unless: 'npm test' },
      { description: /must not lose the license banner$/ },
    ]),
  );
  t.match(await contract('Tests must pass'), { code: 2, stderr: /exists already/ });
  t.match(await contract('Tests must pass', '--dry-run'), { code: 0, stdout: /Nothing was written/ });
  t.hasStrict((await contract('Tests must pass', '--force', '--json')).json, {
    contract: { constraints: ['Tests must pass'] },
  });
});
