import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import t from 'tap';
import { connectAgent, fileCriterion, passing, seen, taskNamed } from '../../support/agent-client.js';
import { exact } from '../../support/exact.js';
import { CLI, world } from '../../support/world.js';

const numbered = (length) => Array.from({ length }, (_, index) => `t${index + 1}`);

t.test('a worker and a reviewer take five tasks from locked criteria to completion', async (t) => {
  const user = world(t, { 'README.md': 'A project.\n' });
  user.git('init', '-q');
  const [worker, reviewer] = await Promise.all(
    ['worker', 'reviewer'].map((name) => connectAgent(t, user, name)),
  );
  const ids = numbered(5);
  const criteria = ids.map((id) => fileCriterion(id, { task_ids: [id] }));
  const tasks = ids.map((id, index) => taskNamed(id, ...ids.slice(0, index)));
  t.match(await worker.call('set_acceptance_criteria', { criteria }), { summary: { totalCount: 5 } });
  t.equal((await worker.call('set_task_plan', { tasks })).taskPlan.length, 5);

  for (const [index, id] of ids.entries()) {
    t.hasStrict(await worker.call('claim_task'), { task: { id, status: 'in_progress' }, criteria: [{ id }] });
    if (id === 't2') {
      const rejection = { ...seen(id), status: 'failed', evidence: 'The file is missing.' };
      t.match(await reviewer.call('review_task', { task_id: id, verdicts: [rejection] }), {
        taskCompleted: false,
        blockingCriteria: [exact(id)],
        nextTask: null,
      });
      t.equal((await worker.call('get_task_plan')).taskPlan[1].status, 'in_progress');
      t.equal((await worker.call('claim_task')).task, null, 'its dependents stay locked');
    }
    user.write({ [`${id}.txt`]: 'ok\n' });
    t.hasStrict(await worker.call('run_and_validate', { criterion_id: id }), {
      criterion: { status: 'passed', selfClaimed: true },
      commandOutput: { exitCode: 0 },
    });
    const review = await reviewer.call('review_task', { task_id: id, verdicts: [passing(id)] });
    t.strictSame([review.taskCompleted, review.nextTask?.id], [true, ids[index + 1]]);
  }

  const amendment = {
    criteria: [{ id: 'docs', description: 'The README is clear' }],
    reason: 'It was asked for.',
  };
  t.match(await worker.call('amend_acceptance_criteria', amendment), {
    addedCriteria: [{ addedAfterLock: true }],
  });
  t.match(await worker.call('can_complete_goal'), {
    allowed: false,
    reason: /^Criterion docs: not validated yet.$/,
  });
  await worker.call('validate_criterion', passing('docs'));
  t.match(await worker.call('can_complete_goal'), { allowed: false, reason: /docs: self-claimed/ });
  t.match(await reviewer.call('confirm_criterion', seen('docs')), {
    criterion: { selfClaimed: false },
    summary: { allRequiredPassed: true, passedCount: 6, selfClaimedCount: 0, totalCount: 6 },
  });
  t.match(await worker.call('can_complete_goal'), { allowed: true });
  t.match(await user.cli(['goal', 'check']), { code: 0, stdout: /The goal can be completed/ });

  user.write({ 't1.txt': 'broken\n' });
  t.match(await user.cli(['goal', 'check']), { code: 1, stdout: /failed +t1 / });
  t.match(await reviewer.call('can_complete_goal'), { allowed: false, reason: /t1: failed/ });
  t.match((await user.cli(['audit', '.proofledger/goals', '--json'])).json, { intact: true, trusted: true });
});

t.test('12 concurrent claims on three servers get 12 different tasks', async (t) => {
  const user = world(t);
  const servers = await Promise.all([1, 2, 3].map(() => connectAgent(t, user, 'worker')));
  const ids = numbered(12);
  const goal = { criteria: ids.map((id) => fileCriterion(id)), tasks: ids.map((id) => taskNamed(id)) };
  await servers[0].call('quick_start_goal', goal);
  const atOnce = (tool, argumentsFor) =>
    Promise.all(ids.map((id, index) => servers[index % 3].call(tool, argumentsFor(id))));

  const claims = await atOnce('claim_task', () => ({}));
  t.strictSame(claims.map(({ task }) => task.id).sort(), ids.toSorted());
  t.equal((await servers[1].call('claim_task')).task, null);
  await atOnce('validate_criterion', (id) => ({ ...seen(id), status: 'failed' }));
  t.equal((await servers[2].call('get_acceptance_criteria')).summary.failedCount, 12, 'no call is lost');
});

t.test('a killed server loses nothing that it acknowledged, and its task can be claimed again', async (t) => {
  const user = world(t);
  const doomed = await connectAgent(t, user, 'worker');
  await doomed.call('quick_start_goal', { criteria: [fileCriterion('a')], tasks: [taskNamed('t')] });
  await doomed.call('claim_task');
  const acknowledged = [];
  await Promise.allSettled(
    numbered(40).map(async (id) => {
      const answer = await doomed.call('amend_acceptance_criteria', {
        criteria: [fileCriterion(id)],
        reason: 'More.',
      });
      if (acknowledged.push(answer.addedCriteria[0].id) === 10) process.kill(doomed.pid, 'SIGKILL');
    }),
  );

  const heir = await connectAgent(t, user, 'worker');
  const kept = (await heir.call('get_acceptance_criteria')).criteria.map(({ id }) => id);
  t.ok(acknowledged.length >= 10);
  t.strictSame(
    acknowledged.filter((id) => !kept.includes(id)),
    [],
  );
  t.equal((await heir.call('claim_task')).task, null);
  t.hasStrict(await heir.call('claim_task', { task_id: 't' }), { task: { id: 't', status: 'in_progress' } });
});

t.test('the tools, and the form of answers and errors', async (t) => {
  const user = world(t);
  const { client, call } = await connectAgent(t, user, 'worker');
  const { tools } = await client.listTools();
  t.equal(tools.length, 20);
  t.notMatch(JSON.stringify(tools), /\$ref/);
  t.hasStrict(tools.find(({ name }) => name === 'start_goal').inputSchema, {
    properties: { title: { type: 'string' } },
  });

  for (const [tool, given, code, error] of [
    ['update_task_status', { task_id: 'a', status: 'complete' }, 'invalid-args', /did you mean "completed"/],
    [
      'validate_criterion',
      { criterionId: 'a', status: 'passed' },
      'invalid-args',
      /did you mean "criterion_id"/,
    ],
    ['set_acceptance_criteria', { criteria: [] }, 'invalid-args', /criteria is empty/],
    ['set_acceptance_criteria', { criteria: '[]' }, 'invalid-args', /must be a list/],
    ['create_goal', {}, 'invalid-args', /needs the key "name"/],
    ['finish_goal', {}, 'tool-not-found', /finish_goal/],
    ['constructor', {}, 'tool-not-found', /constructor/],
    ['reset_goal', {}, 'no-active-goal', /no active goal/],
  ]) {
    t.match(
      await call(tool, given),
      { isError: true, code: exact(code), error, hint: /\w/ },
      JSON.stringify([tool, given]),
    );
  }
  t.notOk(existsSync(join(user.dir, '.proofledger')), 'a refusal creates nothing');

  const { content, structuredContent } = await client.callTool({
    name: 'create_goal',
    arguments: { name: 'Ship' },
  });
  t.strictSame(content, [{ type: 'text', text: JSON.stringify(structuredContent) }]);
  t.hasStrict(structuredContent, { goalId: structuredContent.goal.id, goal: { title: 'Ship' } });
});

const line = (method, params) => `${JSON.stringify({ jsonrpc: '2.0', id: randomUUID(), method, params })}\n`;
const HELLO = line('initialize', {
  protocolVersion: '2025-06-18',
  capabilities: {},
  clientInfo: { name: 't', version: '1' },
});

for (const { how, stop, code } of [
  { how: 'closing stdin', stop: (child) => child.stdin.end(), code: 0 },
  { how: 'SIGTERM', stop: (child) => child.kill('SIGTERM'), code: 143 },
]) {
  t.test(`stdout holds only JSON-RPC, and ${how} ends the server and its command`, async (t) => {
    const user = world(t);
    const child = spawn(process.execPath, [CLI, 'mcp', '--as', 'worker'], { cwd: user.dir, env: user.env });
    const stderr = text(child.stderr);
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    const ask = async (request) => {
      child.stdin.write(request);
      return JSON.parse((await lines.next()).value).result;
    };
    const run = (command) =>
      line('tools/call', { name: 'run_and_validate', arguments: { criterion_id: 'a', command } });

    await ask(HELLO);
    await ask(
      line('tools/call', {
        name: 'quick_start_goal',
        arguments: { criteria: [{ id: 'a', description: 'A' }] },
      }),
    );
    const { structuredContent } = await ask(run('cat; echo noise; echo more >&2'));
    t.strictSame(structuredContent.commandOutput, { exitCode: 0, stdout: 'noise\n', stderr: 'more\n' });

    child.stdin.write(run('echo $$ > ../pid.tmp; mv ../pid.tmp ../pid; exec sleep 600'));
    while (!existsSync(join(user.root, 'pid'))) await sleep(20);
    stop(child);
    t.strictSame([await once(child, 'exit'), await stderr], [[code, null], '']);
    t.throws(() => process.kill(Number(user.read('../pid')), 0), { code: exact('ESRCH') });
  });
}

t.test('a request from a pipe is answered, though stdin has closed', async (t) => {
  const input = HELLO + line('tools/call', { name: 'list_goals' });
  t.match(await world(t).cli(['mcp'], { input }), { code: 0, stdout: /"goals":\[\]/ });
});

t.test("a server that was started elsewhere works in the host's folder, or not at all", async (t) => {
  const user = world(t);
  const { call } = await connectAgent(t, user, 'worker', { args: ['--cwd-from-host'], cwd: user.root });
  t.hasStrict(await call('start_goal'), { code: 'project-unknown' });
  const meta = { 'codex/sandbox-state-meta': { sandboxCwd: pathToFileURL(user.dir).href } };
  const { goalId } = await call('start_goal', {}, meta);
  t.equal((await user.cli(['goal', 'status', '--json'])).json.goalId, goalId);
});

t.test('a message over the limit is refused, and the server goes on', async (t) => {
  const { call } = await connectAgent(t, world(t), 'worker');
  await call('quick_start_goal', { criteria: [{ id: 'a', description: 'A' }] });
  const validate = (bytes) =>
    call('validate_criterion', { ...passing('a'), evidence: 'word '.repeat(bytes / 5) });
  await t.rejects(validate(30_000_000), {
    message: /over the limit of 8 MiB/,
    data: { code: exact('message-too-large') },
  });
  t.hasStrict(await call('get_acceptance_criteria'), { criteria: [{ status: 'pending' }] });
  t.hasStrict(await validate(8_000_000), { criterion: { status: 'passed' } });
});
