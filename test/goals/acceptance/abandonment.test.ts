import t from 'tap';
import { goalAbandon, goalCheck, goalHook } from '../../../src/goals/commands/goal-acceptance.js';
import { retireKey } from '../../../src/ledger/members.js';
import { passing, seen } from '../../support/agent-client.js';
import { exact } from '../../support/exact.js';
import { manual, projectWith } from './project.js';

delete process.env.CLAUDE_PROJECT_DIR;

/** Yesterday's goal is finished, and today's is active and fails. */
async function failingToday(t) {
  const project = await projectWith(t, {}, { title: 'yesterday', criteria: [manual('a')] });
  await project.confirm('a');
  const { goalId: today } = await project.worker('quick_start_goal', {
    title: 'today',
    criteria: [manual('b')],
  });
  await project.worker('validate_criterion', { ...passing('b'), status: 'failed' });
  const cwd = project.dir;
  return {
    ...project,
    today,
    isDone: async () => (await goalCheck({ cwd })).ok,
    hook: () => goalHook({ cwd, as: 'worker', input: '{}' }),
    accept: (as) => goalAbandon({ cwd, goal: today, as }),
  };
}

t.test('no way of leaving a failing goal passes the check until a reviewer accepts it', async (t) => {
  const finishAnother = async ({ worker, confirm }) => {
    await worker('set_acceptance_criteria', { criteria: [manual('c')] });
    await confirm('c');
  };
  for (const [way, leave] of Object.entries({
    switch: ({ worker, goalId }) => worker('switch_goal', { goal_id: goalId }),
    lock: finishAnother,
    reset: (project) => project.worker('reset_goal').then(() => finishAnother(project)),
    start: (project) => project.worker('start_goal').then(() => finishAnother(project)),
  })) {
    const project = await failingToday(t);
    await leave(project);
    t.equal(await project.isDone(), false, way);
    await t.rejects(project.accept('worker'), { code: exact('not-a-reviewer') });
    await project.accept('reviewer');
    t.equal(await project.isDone(), true, way);
  }
});

t.test(
  'the hook tells the user once, and an acceptance ends when the goal or its key comes or goes',
  async (t) => {
    const project = await failingToday(t);
    const { worker, reviewer, owner, goalId, today, hook, isDone, accept } = project;
    await worker('switch_goal', { goal_id: goalId });
    const told = await hook();
    t.strictSame(Object.keys(told), ['systemMessage']);
    t.match(told.systemMessage, new RegExp(`"today".*b: failed.*proofledger goal abandon ${today}$`));
    t.strictSame(await hook(), {});
    t.match(await worker('can_complete_goal'), { warning: /"today"/ });

    await worker.journal.write(() => [{ goal: today, change: { kind: 'abandonment-accepted' } }]);
    t.equal(await isDone(), false, "a worker's own record accepts nothing");
    await accept('reviewer');
    await retireKey(await owner.journal.writer(), (await reviewer.journal.caller()).key);
    await owner('confirm_criterion', seen('a'));
    t.equal(await isDone(), false, 'a retired key');

    await accept('default');
    for (const id of [today, goalId]) await worker('switch_goal', { goal_id: id });
    t.match(await hook(), { systemMessage: /"today"/ }, 'left a second time');
    t.hasStrict(await project.cli(['goal', 'abandon', today, '--reason', 'dropped']), { code: 0 });
    t.hasStrict(await project.cli(['goal', 'check']), { code: 0 });
  },
);

t.test('any text is a method, and verbose is accepted', async (t) => {
  const { worker } = await projectWith(
    t,
    {},
    { criteria: [manual('a', { method: 'test', task_ids: ['t'] })] },
  );
  t.hasStrict(await worker('validate_criterion', { ...passing('a'), verbose: true }), {
    criterion: { method: 'test', status: 'passed' },
  });
  t.hasStrict(await worker('update_task_status', { task_id: 't', status: 'completed', verbose: false }), {
    status: 'completed',
  });
});
