import t from 'tap';
import { goalBless, goalJudge } from '../../src/index.js';
import { exact } from '../support/exact.js';
import { world } from '../support/world.js';

t.setTimeout(300_000);

const check = (name, more) => ({ name, check: `grep -q yes ${name}`, ...more });
const size = (more) => ({ name: 'size', measure: 'cat size', direction: 'lower', ...more });
const tests = { name: 'tests break', unless: 'grep -q yes tests' };
const scored = (score) => ({ score: { readable: score }, evidence: { readable: 'Read it.' } });

/** A git repository with a goal. `judge(files)` edits the tree and then judges it. */
function repository(t, contract, files) {
  const user = world(t, { ...files, 'goal.yaml': { goal: 'g', ...contract } });
  process.env.PROOFLEDGER_HOME = user.home;
  user.git('init', '-q');
  user.git('add', '-A');
  user.git('commit', '-qm', 'start');
  return {
    ...user,
    bless: (options) => goalBless({ cwd: user.dir, ...options }),
    judge: (edits = {}, options = {}) => (user.write(edits), goalJudge({ cwd: user.dir, ...options })),
  };
}

async function blessed(t, contract, files) {
  const user = repository(t, contract, files);
  await user.bless();
  return user;
}

const drifted = { drift: { complexity: 'yes', proxy: 'yes' } };
const CONTINUE = exact({ verdict: 'CONTINUE', rule: 7, confidence: 0.6, ok: false });
const ACCEPT = exact({ verdict: 'ACCEPT_AS_BLESSED', rule: 4, confidence: 0.8, ok: true });
const ACHIEVED = exact({
  verdict: 'STOP',
  stop: 'achieved',
  rule: 3,
  confidence: 0.9,
  keep: 'candidate',
  ok: true,
});
const START = { size: '100', tests: 'yes', a: 'no', b: 'yes' };

/** A name, the contract, the edit to START, the caller's options, and the answer. */
const FIRST_ITERATIONS = [
  [
    '1: a failure condition',
    { criteria: [size()], failures: [tests] },
    { size: '1', tests: 'no' },
    drifted,
    { verdict: 'ROLLBACK', rule: 1, confidence: 0.95, violations: ['tests break'], keep: 'blessed' },
  ],
  [
    '1: a supplied one',
    { criteria: [size()], failures: [{ name: 'f' }] },
    { size: '1' },
    { violated: ['f'] },
    { rule: 1 },
  ],
  [
    '2: drift',
    { criteria: [check('a')] },
    { a: 'yes' },
    drifted,
    { verdict: 'ROLLBACK', rule: 2, confidence: 0.8 },
  ],
  [
    '2: one answer from the evidence',
    { criteria: [size()] },
    { other: 'x' },
    { drift: { proxy: 'yes' } },
    { rule: 2 },
  ],
  ['one yes is no drift', { criteria: [size()] }, { size: '1' }, { drift: { proxy: 'yes' } }, ACCEPT],
  [
    '3: by score',
    { criteria: [check('a'), { name: 'readable', weight: 0.4 }] },
    { a: 'yes' },
    scored(0.7),
    { ...ACHIEVED, score: 0.9143, criteria: [{ confidence: 'high' }, { supplied: true, confidence: 'low' }] },
  ],
  [
    '3: by every check and target',
    { criteria: [check('b'), size({ target: 100 })] },
    {},
    {},
    { ...ACHIEVED, score: 0.7 },
  ],
  [
    '4: a measure with no target never achieves',
    { criteria: [size()] },
    { size: '90' },
    {},
    { ...ACCEPT, score: 1 },
  ],
  [
    '5: a regression',
    { criteria: [size()] },
    { size: '101' },
    {},
    { verdict: 'ROLLBACK', rule: 5, confidence: 0.85, score: 0 },
  ],
  [
    '6: the budget',
    { budget: 1, criteria: [size({ target: 10 })] },
    { size: '90' },
    {},
    { verdict: 'STOP', stop: 'budget', rule: 6, confidence: 0.7, keep: 'candidate', ok: false },
  ],
  ['7: an unchanged tree', { criteria: [size()] }, {}, {}, { ...CONTINUE, score: 0.7 }],
  [
    'an unchanged tree with a better number',
    { criteria: [size({ measure: 'echo >> ../runs; wc -l < ../runs', direction: 'higher' })] },
    {},
    {},
    CONTINUE,
  ],
  [
    'an unchanged tree that reaches its target on a retry',
    { criteria: [size({ measure: 'echo >> ../runs; wc -l < ../runs', direction: 'higher', target: 2 })] },
    {},
    {},
    { ...CONTINUE, reasoning: /missed its target on this same tree/ },
  ],
  [
    'an unchanged tree that was inside its target before',
    { criteria: [size({ measure: 'echo >> ../runs; wc -l < ../runs', direction: 'higher', target: 1 })] },
    {},
    {},
    ACHIEVED,
  ],
  ['an unchanged tree with a supplied 1', { criteria: [{ name: 'readable' }] }, {}, scored(1), CONTINUE],
  [
    'short of its target',
    { criteria: [size({ target: 10 })] },
    { size: '90' },
    {},
    { ...CONTINUE, score: 0.5, next: /size from 90 to its target of 10/ },
  ],
  [
    'within the tolerance',
    { criteria: [size({ tolerance: 0.01 })] },
    { size: '101' },
    {},
    { ...CONTINUE, score: 0.7 },
  ],
  [
    'the tolerance does not stretch a target',
    { criteria: [size({ tolerance: 0.1, target: 100 })] },
    { size: '101' },
    {},
    { rule: 5 },
  ],
  [
    'a check that fails in both states',
    { criteria: [check('a')] },
    { other: 'x' },
    {},
    { ...CONTINUE, score: 0 },
  ],
  [
    'a regression blocks',
    { criteria: [check('a', { weight: 99 }), check('b')] },
    { a: 'yes', b: 'no' },
    {},
    { ...CONTINUE, score: 0.99, next: /regression in b/ },
  ],
  [
    'an unscored criterion blocks',
    { criteria: [check('a', { weight: 9 }), { name: 'readable' }] },
    { a: 'yes' },
    {},
    { ...CONTINUE, score: 0.95 },
  ],
  [
    'an unjudged failure condition blocks',
    { criteria: [check('a')], failures: [{ name: 'f' }] },
    { a: 'yes' },
    {},
    { ...CONTINUE, next: /--held/ },
  ],
  [
    'one that held does not',
    { criteria: [check('a')], failures: [{ name: 'f' }] },
    { a: 'yes' },
    { held: ['f'] },
    ACHIEVED,
  ],
  [
    'a check that changes the tree',
    { criteria: [{ name: 'c', check: 'echo x >> log' }, check('b')] },
    {},
    {},
    {
      ...CONTINUE,
      criteria: [
        { met: null, detail: /log/ },
        { met: null, detail: /after c had/ },
      ],
    },
  ],
  [
    'an unchanged tree with a worse number',
    { criteria: [size({ measure: 'echo >> ../runs; wc -l < ../runs' })] },
    {},
    {},
    { ...CONTINUE, warnings: [/size reads differently/] },
  ],
  [
    'a check that passes on a retry',
    { criteria: [{ name: 'c', check: 'test -f ../again || ! touch ../again' }] },
    {},
    {},
    { ...CONTINUE, criteria: [{ met: null, detail: /flaky/ }] },
  ],
  [
    'a command that takes too long',
    { timeout: '200ms', criteria: [{ name: 'readable' }], failures: [{ name: 'f', unless: 'sleep 600' }] },
    {},
    {},
    { rule: 1, failures: [{ detail: /timed out/ }] },
  ],
];

for (const [name, contract, edits, options, wanted] of FIRST_ITERATIONS) {
  t.test(name, async (t) =>
    t.match(await (await blessed(t, contract, START)).judge(edits, options), exact(wanted)),
  );
}

t.test('a measure is one number on its last line, from a command that succeeded', async (t) => {
  const OUTPUTS = [
    ['printf "> build\\n  1.5e3\\r\\n\\n"', 1500],
    ['echo -2', -2],
    ['true', null],
    ['echo 3 of 4', null],
    ['echo 1,234', null],
    ['echo 1e999', null],
    ['echo 0; exit 1', null],
    ['cat absent | wc -c', null],
  ];
  const criteria = OUTPUTS.map(([measure], index) => size({ name: `m${index}`, measure }));
  const answer = await repository(t, { criteria }).bless();
  t.strictSame(
    answer.criteria.map(({ value }) => value),
    OUTPUTS.map(([, value]) => value),
  );
});

t.test('a zero baseline', async (t) => {
  const user = await blessed(t, { criteria: [size({ direction: 'higher', tolerance: 0.1 })] }, { size: '0' });
  t.match(await user.judge({ other: 'x' }), { ...CONTINUE, score: 0.7 });
  t.match(await user.judge({ size: '1' }), ACCEPT);
});

t.test('five checks met one by one are never rolled back, and end as achieved', async (t) => {
  const names = ['a', 'b', 'c', 'd', 'e'];
  const user = await blessed(t, { criteria: names.map((name) => check(name)) });
  const steps = [];
  for (const name of names) steps.push(await user.judge({ [name]: 'yes' }));
  t.match(steps, [CONTINUE, CONTINUE, CONTINUE, ACCEPT, ACHIEVED]);
  t.strictSame(
    steps.map(({ score }) => score),
    [0.2, 0.4, 0.6, 0.8, 0.76],
  );
});

t.test('an old gain does not renew the patience, and a starting point does', async (t) => {
  const user = await blessed(t, { patience: 2, criteria: [size({ target: 10 })] }, START);
  t.match([await user.judge({ size: '80' }), await user.judge({ size: '90' })], [CONTINUE, CONTINUE]);
  t.hasStrict(await user.judge({ size: '85' }), { verdict: 'STOP', stop: 'plateau', iteration: 3 });
  await user.bless();
  t.match(await user.judge(), { ...CONTINUE, iteration: 1 });
  t.hasStrict(await user.judge(), { stop: 'plateau', keep: 'blessed' });
});

t.test('an accepted candidate renews the patience, though an earlier one had a better number', async (t) => {
  const user = await blessed(t, { patience: 2, criteria: [size(), check('b')] }, START);
  t.match(await user.judge({ size: '50', b: 'no' }), CONTINUE);
  t.match(await user.judge({ size: '60', b: 'yes' }), ACCEPT);
  t.match([await user.judge(), await user.judge()], [CONTINUE, { stop: exact('plateau') }]);
});

t.test('a rollback names a state that can be got back, and edits nothing', async (t) => {
  const user = await blessed(t, { criteria: [size()] }, START);
  t.match(await user.judge({ size: '200' }), { rule: 5, next: user.git('rev-parse', 'HEAD') });
  t.equal(user.read('size'), '200');
  const accepted = await user.judge({ size: '50' });
  const { blessed: kept, next } = await user.judge({ size: '60' });
  t.equal(kept.digest, accepted.candidate.digest);
  t.match(next, kept.archive);
  t.equal((await user.exec('tar', ['-xzf', kept.archive, '--strip-components=1'])).code, 0);
  t.equal((await user.judge()).candidate.digest, kept.digest);
});

t.test('a folder with no git is kept as an archive', async (t) => {
  const user = world(t, { ...START, 'goal.yaml': { goal: 'g', criteria: [size()] } });
  t.match(await user.cli(['goal', 'bless', 'HEAD']), { code: 2, stderr: /no git checkout/ });
  t.match(await user.cli(['goal', 'bless']), { code: 0, stdout: /kept as an archive/ });
  user.write({ size: '200' });
  const { json } = await user.cli(['goal', 'judge', '--json']);
  t.equal(json.verdict, 'ROLLBACK');
  t.equal((await user.exec('tar', ['-xzOf', json.blessed.archive, 'blessed/size'])).stdout, '100');
});

t.test('of judges that run at once, one accepts, and each has an iteration of its own', async (t) => {
  const user = await blessed(t, { criteria: [size()] }, START);
  user.write({ size: '90' });
  const answers = await Promise.all([user.judge(), user.judge(), user.judge()]);
  t.strictSame(answers.map(({ iteration, verdict }) => `${iteration} ${verdict}`).sort(), [
    '1 ACCEPT_AS_BLESSED',
    '2 CONTINUE',
    '3 CONTINUE',
  ]);
});

t.test("a failed command's output is shown, and kept without its secrets", async (t) => {
  const secret = 'a-value-that-must-not-be-kept';
  const user = repository(
    t,
    { criteria: [{ name: 'c', check: 'echo "broke with $API_TOKEN" >&2; exit 3' }] },
    START,
  );
  const env = { API_TOKEN: secret };
  await user.cli(['goal', 'bless'], { env });
  const { stdout } = await user.cli(['goal', 'judge'], { env });
  t.match(stdout, /failed: exit 3[^]*Output of c\n {2}broke with /);
  const log = await user.cli(['log', '--ledger', '.proofledger/goals', '--json']);
  t.match(log.stdout, /CONTINUE \w{12}, score 0/);
  t.notMatch(stdout + log.stdout, secret);
  t.equal((await user.exec('grep', ['-r', secret, '.proofledger'])).code, 1);
});

t.test('a commit can be blessed while the working tree has moved on', async (t) => {
  const files = { ...START, '.gitignore': 'node_modules/\n', 'node_modules/tool': '#!/bin/sh\ncat size\n' };
  const user = repository(t, { criteria: [size({ measure: 'node_modules/tool' })] }, files);
  const first = user.git('rev-parse', 'HEAD');
  const { blessed: clean } = await user.bless();
  user.write({ size: '70' });
  user.git('commit', '-qam', 'smaller');
  user.write({ size: '80' });
  t.hasStrict(await user.bless({ ref: 'HEAD~' }), {
    blessed: { commit: first, digest: clean.digest },
    criteria: [{ value: 100 }],
  });
  t.equal(user.git('status', '--porcelain'), 'M size');
  t.match(await user.judge(), ACCEPT);
  await t.rejects(user.bless({ ref: 'absent' }), /absent/);
});

t.test('an edited contract is reported, and loosens nothing', async (t) => {
  const user = await blessed(t, { criteria: [size({ target: 10 })], failures: [tests] }, START);
  const loose = { 'goal.yaml': { goal: 'g', criteria: [size({ target: 95 })] } };
  const changes = [/target changed from 10 to 95/, /tests break was removed/];
  t.match(await user.judge({ ...loose, size: '90' }), { ...CONTINUE, contractChanges: changes });
  t.match(await user.judge({ tests: 'no' }), { rule: 1 });
  t.match(await user.judge({ tests: 'yes', size: '5' }), CONTINUE);
  t.match(await user.bless(), { contractChanges: changes });
  t.match(await user.judge(), ACHIEVED);
});

t.test("the caller's judgements are checked before anything runs", async (t) => {
  const user = repository(
    t,
    { criteria: [check('a'), { name: 'readable' }], failures: [tests, { name: 'f' }] },
    START,
  );
  await t.rejects(user.judge(), { code: exact('goal-unblessed') });
  await user.bless();
  const REFUSED = [
    [{ score: { readable: 1 } }, /no evidence/],
    [scored(2), /from 0 to 1/],
    [{ score: { a: 1 }, evidence: { a: 'Trust me.' } }, /has a command/],
    [{ held: ['tests break'] }, /has a command/],
    [{ score: { readible: 1 } }, /no criterion is named/],
    [{ held: ['f'], violated: ['f'] }, /both/],
    [{ drift: { proxy: 'maybe' } }, /does not answer/],
    [{ drift: { proxi: 'yes' } }, /no drift question/],
  ];
  for (const [options, message] of REFUSED) await t.rejects(user.judge({}, options), message, message.source);
  t.match(await user.judge(), { iteration: 1 });
});

t.test('the commands', async (t) => {
  const user = repository(t, { criteria: [size(), { name: 'readable' }], failures: [tests] }, START);
  const judge = (...args) => user.cli(['goal', 'judge', ...args]);
  t.match(await user.cli(['goal', 'bless']), { code: 0, stdout: /size +100[^]*Blessed tree/ });
  t.match(await judge(), { code: 1, stdout: /Verdict: CONTINUE/ });
  t.match(await judge('--score', 'readable=1'), { code: 2, stderr: /no evidence/ });
  user.write({ size: '90' });
  const { code, json } = await judge('--score', 'readable=0.7', '--evidence', 'readable=a=b', '--json');
  t.match(
    [code, json],
    [0, { ...ACCEPT, score: 0.85, criteria: [{}, { detail: exact('a=b') }], drift: { length: 5 } }],
  );
});
