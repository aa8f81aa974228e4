import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { draftOf } from '../../../src/goals/acceptance/drafts.js';
import { readEvidence } from '../../../src/ledger/evidence.js';
import { retireKey } from '../../../src/ledger/members.js';
import { readLedger } from '../../../src/ledger/read.js';
import { fileCriterion, passing, seen, taskNamed } from '../../support/agent-client.js';
import { exact } from '../../support/exact.js';
import { githubToken } from '../../support/fake-secrets.js';
import { needs } from '../../support/needs.js';
import { manual, projectWith } from './project.js';

const oneTask = (criterion) => ({ criteria: [{ ...criterion, task_ids: ['t'] }], tasks: [taskNamed('t')] });
const review = (...verdicts) => ({ task_id: 't', verdicts });

async function recordsOf(ledger) {
  const records = [];
  await readLedger(ledger, { trust: 'anyone', visit: (entry) => records.push(entry) });
  return records;
}

t.test('one key cannot finish alone, whatever role it states or was given', async (t) => {
  for (const [name, unworked] of [
    ['worker', 'not-a-reviewer'],
    ['reviewer', 'task-not-claimed'],
    ['owner', 'task-not-claimed'],
  ]) {
    const project = await projectWith(t, { 'a.txt': 'ok' });
    const alone = project[name];
    const restart = (role) => alone('quick_start_goal', { ...oneTask(fileCriterion('a')), role });
    await restart('reviewer');
    t.hasStrict(
      await alone('review_task', review(passing('a'))),
      { code: unworked },
      `${name}: no work to review`,
    );
    t.match(await alone('validate_criterion', passing('a')), { criterion: { selfClaimed: true } });
    t.hasStrict(await alone('confirm_criterion', seen('a')), { code: 'self-review' });
    await alone('validate_criterion', { criterion_id: 'a', status: 'pending' });
    t.match(await alone('review_task', review(passing('a'))), { code: /self-review|not-a-reviewer/ });

    for (const work of [['claim_task'], ['update_task_status', { task_id: 't', status: 'completed' }]]) {
      await restart('dual');
      await alone(...work);
      t.hasStrict(
        await alone('review_task', review(passing('a'))),
        { code: 'self-review' },
        `${name}: ${JSON.stringify(work)}`,
      );
      t.equal(await project.allowed(), false);
    }
    await alone('quick_start_goal', { criteria: [manual('a', { required: false })] });
    await alone('validate_criterion', passing('a'));
    t.equal(await project.allowed(), false, `${name}: by requiring nothing`);
  }
});

t.test('a key that claimed a task cannot confirm its criteria, even after a takeover', async (t) => {
  const { owner, worker, reviewer } = await projectWith(t, {}, oneTask(manual('a')));
  await owner('claim_task');
  await worker('claim_task', { task_id: 't' });
  await worker('validate_criterion', passing('a'));
  t.hasStrict(await owner('confirm_criterion', seen('a')), { code: 'self-review' });
  t.match(await reviewer('confirm_criterion', seen('a')), { summary: { allRequiredPassed: true } });
  t.hasStrict(await worker('get_task_plan'), { taskPlan: [{ status: 'completed' }] });
});

t.test(
  'a second claim of a pass lets neither claimant confirm it, but frees a key that only repeated one',
  async (t) => {
    const { owner, worker, reviewer } = await projectWith(t, {}, { criteria: [manual('a')] });
    for (const agent of [owner, reviewer]) await agent('validate_criterion', passing('a'));
    for (const agent of [owner, reviewer])
      t.hasStrict(await agent('confirm_criterion', seen('a')), { code: 'self-review' });
    await worker('validate_criterion', passing('a'));
    t.hasStrict(await owner('confirm_criterion', seen('a')), { code: 'self-review' });
    t.match(await reviewer('confirm_criterion', seen('a')), { summary: { allRequiredPassed: true } });
  },
);

t.test('a rejected task unlocks nothing, even when its worker calls it completed', async (t) => {
  const goal = { criteria: [manual('a', { task_ids: ['t'] })], tasks: [taskNamed('t'), taskNamed('u', 't')] };
  const { worker, reviewer } = await projectWith(t, {}, goal);
  await worker('claim_task');
  await reviewer('review_task', review({ ...seen('a'), status: 'failed' }));
  await worker('update_task_status', { task_id: 't', status: 'completed' });
  t.equal((await worker('claim_task')).task, null);
  t.hasStrict(await worker('claim_task', { task_id: 'u' }), { code: 'task-not-ready' });
  t.hasStrict(await reviewer('review_task', review(passing('a'))), { nextTask: { id: 'u' } });
});

t.test('the criteria in brief have their status, and no evidence', async (t) => {
  const { worker } = await projectWith(t, {}, { criteria: [manual('a')] });
  await worker('validate_criterion', passing('a'));
  t.strictSame((await worker('get_acceptance_criteria', { verbose: false })).criteria, [
    { ...manual('a'), required: true, status: 'passed', selfClaimed: true, stale: false },
  ]);
});

t.test('only a reviewer that is still admitted confirms, and only the work of another', async (t) => {
  const { agent, owner, worker, reviewer, allowed, confirm, goalId, goalsLedger } = await projectWith(
    t,
    {},
    { criteria: [manual('a')] },
  );
  t.hasStrict(await agent('stranger')('validate_criterion', passing('a')), { code: 'key-not-admitted' });
  await owner('validate_criterion', passing('a'));
  t.hasStrict(await worker('confirm_criterion', seen('a')), { code: 'not-a-reviewer' });
  await confirm('a');
  t.equal(await allowed(), true);

  const { predicate } = (await recordsOf(goalsLedger)).findLast(({ type }) => type === 'verdict');
  const judgement = {
    criterion: manual('a'),
    verdict: predicate.acceptance.assertion,
    release: predicate.release_or_commit,
  };
  await owner('validate_criterion', passing('a'));
  for (const { journal } of [owner, worker]) {
    const writer = await journal.writer();
    await writer.append([await draftOf({ goal: goalId, ...judgement }, writer)]).catch(() => {});
    t.equal(await allowed(), false, 'a verdict that was appended past the rules');
  }

  await confirm('a');
  await retireKey(await owner.journal.writer(), (await reviewer.journal.caller()).key);
  t.equal(await allowed(), false, "a retired key's confirmation");
  t.hasStrict(await agent('reviewer')('confirm_criterion', seen('a')), { code: 'key-not-admitted' });
});

t.test(
  'a verify_command decides at validation, confirmation and review, and nothing stands in',
  async (t) => {
    const { worker, reviewer, write } = await projectWith(
      t,
      { 'a.txt': 'no', 'other/a.txt': 'ok' },
      oneTask(fileCriterion('a')),
    );
    const failed = { criterion: { status: 'failed', evidence: /exit 1/ } };
    t.match(
      await worker('validate_criterion', { ...passing('a'), evidence: '$ grep -qw ok a.txt\nexit 0' }),
      exact(failed),
    );
    t.hasStrict(await worker('run_and_validate', { criterion_id: 'a', command: 'true' }), {
      code: 'command-locked',
    });
    t.hasStrict(await worker('run_and_validate', { criterion_id: 'a', cwd: 'other' }), {
      code: 'command-locked',
    });

    write({ 'a.txt': 'ok' });
    const same = { criterion_id: 'a', command: 'grep -qw ok a.txt', cwd: '.' };
    t.hasStrict(await worker('run_and_validate', same), {
      criterion: { status: 'passed', evidenceType: 'command' },
    });
    write({ 'a.txt': 'no' });
    t.hasStrict(await reviewer('confirm_criterion', seen('a')), {
      criterion: { status: 'failed', note: 'I read the file.' },
    });
    t.hasStrict(await reviewer('review_task', review(passing('a'))), {
      taskCompleted: false,
      blockingCriteria: ['a'],
    });
  },
);

t.test('a command passes only by exiting 0 on a tree that it leaves alone', async (t) => {
  const { worker } = await projectWith(t, { 'sub/here': '' }, { criteria: [manual('a')] });
  process.env.PROOFLEDGER_KEY = '';
  for (const { status, evidence = /./, ...given } of [
    { command: 'test -e here', cwd: 'sub', status: 'passed' },
    { command: '! env | grep -E "^PROOFLEDGER_(KEY|HOME)="', status: 'passed' },
    { command: 'seq 500000', status: 'passed' },
    { command: 'false | cat', status: 'failed' },
    { command: 'no-such-program', status: 'failed', evidence: /not found/ },
    { command: 'sleep 60', timeout_ms: 100, status: 'failed', evidence: /timed out/ },
    { command: 'touch made.txt', status: 'blocked', evidence: /made\.txt/ },
  ]) {
    t.match(
      await worker('run_and_validate', { criterion_id: 'a', ...given }),
      { criterion: { status: exact(status), evidence } },
      given.command,
    );
  }
});

t.test('a pass goes stale with the tree, or with its artifacts alone', needs('git'), async (t) => {
  const files = { '.gitignore': 'dist/\n', 'a.md': 'a', 'docs/b.md': 'b', 'dist/c.js': 'c', '[d].txt': 'd' };
  const artifacts = {
    file: 'a.md',
    folder: 'docs',
    glob: '**/*.md',
    ignored: 'dist/c.js',
    odd: '[d].txt',
    typo: 'nowhere',
  };
  const criteria = [
    manual('tree'),
    ...Object.entries(artifacts).map(([id, path]) => manual(id, { artifacts: [path] })),
  ];
  const { worker, write, confirm, allowed, initGit, dir } = await projectWith(t, files, { criteria });
  initGit();
  let stale = criteria.map(({ id }) => id);
  for (const [change, want] of [
    [() => write({ 'other.txt': 'new' }), ['tree', 'typo']],
    [() => write({ 'a.md': 'edited' }), ['tree', 'file', 'glob', 'typo']],
    [() => write({ 'docs/new.txt': 'new' }), ['tree', 'folder', 'typo']],
    [() => write({ 'dist/c.js': 'edited' }), ['ignored']],
    [() => rmSync(join(dir, '[d].txt')), ['tree', 'odd', 'typo']],
  ]) {
    for (const id of stale) await confirm(id);
    t.equal(await allowed(), true);
    change();
    stale = (await worker('get_acceptance_criteria')).criteria.filter((one) => one.stale).map(({ id }) => id);
    t.strictSame(stale, want);
    t.equal(await allowed(), false);
  }
});

t.test('the completion check runs a stale verify_command again, and only a stale one', async (t) => {
  const counted = fileCriterion('a', { verify_command: 'printf . >> ../runs; grep -qw ok a.txt' });
  const { write, read, confirm, allowed } = await projectWith(t, { 'a.txt': 'ok' }, { criteria: [counted] });
  await confirm('a');
  for (const [files, want, runs, name] of [
    [{}, true, 2, 'at validation and at confirmation'],
    [{ 'b.txt': 'later work' }, true, 3, 'later work keeps the review'],
    [{ 'a.txt': 'broken' }, false, 4, 'a break shuts it'],
    [{}, false, 4, 'a failure is not retried'],
    [{ 'a.txt': 'ok again' }, true, 5, 'a repair opens it'],
  ]) {
    write(files);
    t.strictSame([await allowed(), read('../runs').length], [want, runs], name);
  }
});

t.test('running a command again neither confirms a claim nor overrules a rejection', async (t) => {
  const { worker, reviewer, write, allowed } = await projectWith(
    t,
    { 'a.txt': 'ok' },
    oneTask(fileCriterion('a')),
  );
  await worker('validate_criterion', passing('a'));
  write({ 'b.txt': '1' });
  t.equal(await allowed(), false);
  await reviewer('review_task', review({ ...seen('a'), status: 'failed' }));
  write({ 'b.txt': '2' });
  t.equal(await allowed(), false);
});

t.test('a stale task can be reviewed again', async (t) => {
  const { worker, reviewer, write, allowed } = await projectWith(t, {}, oneTask(manual('a')));
  await worker('claim_task');
  await reviewer('review_task', review(passing('a')));
  t.hasStrict(await worker('claim_task', { task_id: 't' }), { code: 'task-completed' });
  write({ 'later.txt': '' });
  t.equal(await allowed(), false);
  t.hasStrict(await reviewer('review_task', review()), { taskCompleted: false, blockingCriteria: ['a'] });
  t.match(await reviewer('review_task', review(passing('a'))), { taskCompleted: true });
  t.equal(await allowed(), true);
});

t.test('of two workers that ask for one task at once, one gets it', async (t) => {
  const { worker, agent } = await projectWith(t, {}, oneTask(manual('a')));
  const answers = await Promise.all(
    [worker, agent('worker')].map((one) => one('claim_task', { task_id: 't' })),
  );
  t.strictSame(new Set(answers.map(({ task, code }) => task?.id ?? code)), new Set(['t', 'task-taken']));
});

t.test('no criteria, progress alone and a failed task each keep a goal open', async (t) => {
  const { worker, confirm, allowed } = await projectWith(t);
  t.equal(await allowed(), false);
  const { goalId } = await worker('start_goal', { title: 'Empty' });
  t.match(await worker('can_complete_goal'), {
    allowed: false,
    reason: /no criteria/,
    summary: { allRequiredPassed: false },
  });
  const criteria = [manual('a', { task_ids: ['t'] }), manual('extra', { required: false })];
  t.hasStrict(await worker('set_acceptance_criteria', { criteria }), { goalId });
  t.hasStrict(await worker('update_task_status', { task_id: 't', status: 'completed' }), {
    status: 'completed',
    summary: { passedCount: 0 },
  });
  t.equal(await allowed(), false);
  await confirm('a');
  t.equal(await allowed(), true, 'an optional criterion may stay open');
  await worker('update_task_status', { task_id: 't', status: 'failed' });
  t.match(await worker('can_complete_goal'), { allowed: false, reason: 'Task t: failed.' });
});

t.test('a bad call is refused, and records nothing', async (t) => {
  const goal = {
    criteria: [manual('a', { task_ids: ['t'] }), manual('b')],
    tasks: [taskNamed('t'), taskNamed('u', 't')],
  };
  const { worker, reviewer, goalsLedger } = await projectWith(t, {}, goal);
  await worker('validate_criterion', passing('a'));
  await reviewer.journal.writer();
  const before = (await recordsOf(goalsLedger)).length;
  const lock = (criteria, tasks) => ['quick_start_goal', { criteria, tasks }];
  const amend = (...criteria) => ['amend_acceptance_criteria', { criteria, reason: 'More.' }];
  for (const [code, tool, given] of [
    ['invalid-args', 'validate_criterion', { ...passing('a'), status: 'pass' }],
    ['criterion-not-found', 'validate_criterion', passing('__proto__')],
    ['task-not-found', 'update_task_status', { task_id: 'x', status: 'failed' }],
    ['task-not-found', 'claim_task', { task_id: 'x' }],
    ['task-not-ready', 'claim_task', { task_id: 'u' }],
    ['goal-not-found', 'switch_goal', { goal_id: 'x' }],
    ['evidence-required', 'validate_criterion', { ...passing('b'), evidence: ' ' }],
    ['evidence-required', 'confirm_criterion', { ...seen('a'), evidence: '' }],
    ['low-confidence-evidence', 'confirm_criterion', { ...seen('a'), evidence_type: 'text' }],
    ['low-confidence-evidence', 'review_task', review({ ...passing('a'), evidence_type: 'text' })],
    ['not-self-claimed', 'confirm_criterion', seen('b')],
    ['invalid-verdicts', 'review_task', review(passing('a'), passing('b'))],
    ['invalid-verdicts', 'review_task', review(passing('a'), passing('a'))],
    ['command-required', 'run_and_validate', { criterion_id: 'a' }],
    ['invalid-args', 'run_and_validate', { criterion_id: 'a', command: 'true', cwd: '..' }],
    ['task-plan-already-set', 'set_task_plan', { tasks: [taskNamed('t')] }],
    ['duplicate-amend-id', ...amend(manual('a', { required: false }))],
    ['task-not-found', ...amend(manual('c', { task_ids: ['x'] }))],
    ['criterion-not-found', ...amend(manual('c', { depends_on: ['x'] }))],
    ['invalid-criteria', ...lock([manual('a'), manual('a')])],
    ['invalid-criteria', ...lock([manual('a', { depends_on: ['a'] })])],
    ['invalid-criteria', ...lock([manual('a', { artifacts: ['docs/../../x'] })])],
    ['invalid-criteria', ...lock([manual('a', { artifacts: ['/x'] })])],
    ['invalid-criteria', ...lock([manual('a', { artifacts: ['x\0'] })])],
    [
      'invalid-task-plan',
      ...lock([manual('a')], [taskNamed('t', 'u'), taskNamed('u', 'v'), taskNamed('v', 't')]),
    ],
    ['task-not-found', ...lock([manual('a')], [taskNamed('t', 'x')])],
  ]) {
    t.equal((await reviewer(tool, given)).code, code, JSON.stringify([tool, given]));
  }
  t.equal((await recordsOf(goalsLedger)).length, before);
});

t.test('reset and re-lock abandon a goal on the record, and erase nothing', async (t) => {
  const { worker, goalId, goalsLedger, cli } = await projectWith(
    t,
    {},
    { title: 'First', criteria: [manual('a')], role: 'dual' },
  );
  await worker('validate_criterion', { ...seen('a'), status: 'failed' });
  t.hasStrict(await worker('set_acceptance_criteria', { criteria: [manual('easy')] }), {
    previousGoalId: goalId,
  });
  t.match((await cli(['goal', 'status'])).stdout, /abandoned +\S+ +First/);
  await worker('reset_goal');
  t.match(
    (await cli(['log', '--ledger', goalsLedger])).stdout,
    /started First[^]*criterion a validated: failed[^]*abandoned by a reset/,
  );
  t.match(
    await worker('list_goals'),
    exact({
      goalId: null,
      goals: [{ abandoned: true }, { id: goalId, abandoned: true, role: 'dual', failedCount: 1 }],
    }),
  );
  t.strictSame(
    (await recordsOf(goalsLedger)).flatMap(({ predicate }) => predicate.change?.by ?? []),
    ['re-lock', 'reset'],
  );
  await worker('switch_goal', { goal_id: goalId });
  t.hasStrict(await worker('get_acceptance_criteria'), { criteria: [{ id: 'a', status: 'failed' }] });
});

t.test('an edited or removed event is detected, also by a server that had read it', async (t) => {
  const { worker, confirm, cli, goalsLedger } = await projectWith(t, {}, { criteria: [manual('a')] });
  await confirm('a');
  await worker('validate_criterion', { ...seen('a'), status: 'failed' });
  const paths = readdirSync(join(goalsLedger, 'records')).map((name) => join(goalsLedger, 'records', name));
  const original = readFileSync(paths[2], 'utf8');
  const edit = (_, payload) => `"payload":"${btoa(atob(payload).replace('a is right', 'a is there'))}"`;
  writeFileSync(paths[2], original.replaceAll(/"payload":"([^"]+)"/g, edit));
  t.hasStrict(await worker('can_complete_goal'), { code: 'ledger-damaged' });
  t.match(await cli(['goal', 'check']), { code: 1, stdout: /damaged/ });

  writeFileSync(paths[2], original);
  rmSync(paths.at(-1));
  t.match(await worker('can_complete_goal'), { code: /roll/ });
});

t.test('large goals and long evidence are kept whole, and secrets are not kept', async (t) => {
  const criteria = Array.from({ length: 100 }, (_, index) =>
    manual(`c${index}`, { description: 'é'.repeat(2000) }),
  );
  const { worker, goalsLedger } = await projectWith(t, {}, { criteria });
  const evidence = `${githubToken} ${'line\n'.repeat(50_000)}`;
  t.match(await worker('validate_criterion', { ...passing('c99'), evidence }), {
    summary: { totalCount: 100 },
  });
  const { predicate } = (await recordsOf(goalsLedger)).at(-1);
  const { bytes } = await readEvidence(goalsLedger, predicate.evidence.text);
  t.equal(bytes.toString(), evidence.replace(githubToken, '[secret]'));
  t.notMatch(JSON.stringify(predicate), githubToken);
});

t.test('a failure is not retried away, until the tree or the artifacts change', needs('git'), async (t) => {
  const goal = { criteria: [manual('a', { verify_command: 'test -e ../lucky', artifacts: ['built.js'] })] };
  const { worker, write, initGit } = await projectWith(
    t,
    { '.gitignore': 'built.js\n', 'built.js': '1' },
    goal,
  );
  initGit();
  const validate = async (more) =>
    (await worker('run_and_validate', { criterion_id: 'a', ...more })).criterion;
  t.hasStrict(await validate({ timeout_ms: 500_000 }), { status: 'failed' });
  write({ '../lucky': '' });
  t.match(await validate(), { status: exact('blocked'), evidence: /flaky/ }, 'nor under another time limit');
  await worker('quick_start_goal', goal);
  t.hasStrict(await validate(), { status: 'blocked' }, 'nor by locking again');
  write({ 'built.js': '2' });
  t.hasStrict(await validate(), { status: 'passed' });
});

t.test('a command that ran out of a short time limit may pass with more time', async (t) => {
  const goal = { criteria: [manual('a', { verify_command: 'test -e ../quick || sleep 600' })] };
  const { worker, write } = await projectWith(t, {}, goal);
  t.hasStrict(await worker('run_and_validate', { criterion_id: 'a', timeout_ms: 50 }), {
    criterion: { status: 'failed' },
  });
  write({ '../quick': '' });
  t.hasStrict(await worker('run_and_validate', { criterion_id: 'a' }), { criterion: { status: 'passed' } });
});

t.test('odd artifacts and a half-written case file do not stop a goal', async (t) => {
  const artifacts = [
    'a.txt/below',
    'a.txt/*',
    'loop',
    'dangling',
    'pipe',
    '.',
    'x'.repeat(300),
    '[',
    '!a.txt',
  ];
  const criteria = artifacts.map((path, index) => manual(`c${index}`, { artifacts: [path] }));
  const { confirm, allowed, exec, write } = await projectWith(
    t,
    { 'a.txt': '', 'cases/a.yaml': 'cases: [' },
    { criteria },
  );
  await exec('sh', ['-c', 'ln -s loop loop && ln -s nowhere dangling && mkfifo pipe']);
  for (const { id } of criteria) t.match(await confirm(id), { criterion: { stale: false } }, id);
  t.equal(await allowed(), true);
  write({ nowhere: 'now it is there' });
  t.equal(await allowed(), false);
});

t.test("a command's output is kept without the secrets of the user's environment", async (t) => {
  const { worker } = await projectWith(
    t,
    {},
    { criteria: [manual('a', { verify_command: 'echo "$DEPLOY_TOKEN"' })] },
  );
  process.env.DEPLOY_TOKEN = 'plain-looking-words';
  t.match(await worker('validate_criterion', passing('a')), {
    criterion: { evidence: /\[secret:DEPLOY_TOKEN\]$/ },
  });
});
