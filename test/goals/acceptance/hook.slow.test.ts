import { existsSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { steer } from '../../../src/goals/acceptance/steering.js';
import { connectAgent, fileCriterion } from '../../support/agent-client.js';
import { exact } from '../../support/exact.js';
import { world } from '../../support/world.js';
import { manual, projectWith } from './project.js';

const hook = (user, event, options) =>
  user.cli(['goal', 'hook'], { input: JSON.stringify(event), ...options });

t.test(
  'the hook sends an agent back five times in a session, and never once the goal is complete',
  async (t) => {
    const project = await projectWith(t, { 'a.txt': 'ok' }, { criteria: [fileCriterion('a')] });
    const first = await hook(project, { session_id: 'one', stop_hook_active: false });
    t.match(first, {
      code: 0,
      json: { decision: exact('block'), reason: /reminder 1 of 5[^]*- a: a.txt says ok/ },
    });
    const { journal } = project.worker;
    for (const turn of [2, 3, 4, 5])
      t.match(await steer(journal, 'one'), { reason: `reminder ${turn} of 5` });
    t.strictSame(Object.keys(await steer(journal, 'one')), ['systemMessage']);
    t.hasStrict(await steer(journal, 'two'), { decision: 'block' });

    await project.confirm('a');
    project.write({ 'later.txt': '' });
    t.strictSame(await steer(journal, 'two'), {});
    project.write({ 'a.txt': 'broken' });
    t.match(await steer(journal, 'two'), { decision: exact('block'), reason: /a: failed/ });
  },
);

t.test('with no goal, the hook is silent and no command creates anything', async (t) => {
  const user = world(t);
  t.match(await user.cli(['goal', 'hook'], { input: 'not JSON' }), { code: 0, stdout: /^$/, stderr: /^$/ });
  t.match(await user.cli(['goal', 'status']), { code: 0, stdout: /no active goal/ });
  t.match(await user.cli(['goal', 'check', '--json']), { code: 1, json: { ok: false, allowed: false } });
  t.strictSame([existsSync(user.home), existsSync(join(user.dir, '.proofledger'))], [false, false]);
});

t.test('the server, the commands and the hook agree from any folder of a project', async (t) => {
  const user = world(t, { 'src/deep/a.js': '', 'docs/a.md': '' });
  user.git('init', '-q');
  const env = { PLUGIN_DATA: join(user.root, 'data') };
  const { call } = await connectAgent(t, user, 'worker', { cwd: join(user.dir, 'src/deep'), env });
  const { goalId } = await call('quick_start_goal', { criteria: [manual('a')] });
  t.ok(existsSync(join(user.dir, '.proofledger/goals')));
  t.equal((await user.cli(['goal', 'status', '--json'], { cwd: 'docs' })).json.goalId, goalId);
  t.hasStrict(await hook(user, { cwd: join(user.dir, 'src') }, { cwd: '..' }), {
    json: { decision: 'block' },
  });
});

t.test('outside any project, $PLUGIN_DATA serves', async (t) => {
  const user = world(t);
  const env = { PLUGIN_DATA: join(user.root, 'data') };
  const { call } = await connectAgent(t, user, 'worker', { env });
  await call('quick_start_goal', { criteria: [manual('a')] });
  t.ok(existsSync(join(env.PLUGIN_DATA, 'goals/records')));
  t.hasStrict(await hook(user, {}, { env }), { json: { decision: 'block' } });
});

t.test("a stranger's goal is not followed until its key is trusted", async (t) => {
  const project = await projectWith(t, { 'a.txt': 'ok' }, { criteria: [fileCriterion('a')] });
  await project.confirm('a');
  const env = { PROOFLEDGER_HOME: join(project.root, 'another-home') };
  t.match(await hook(project, {}, { env }), { code: 1, stderr: /not trusted/ });
  t.match(await project.cli(['goal', 'check'], { env }), { code: 1, stdout: /not trusted/ });
  const { key } = await project.owner.journal.caller();
  t.match(await project.cli(['goal', 'check', '--trust', key], { env }), { code: 0 });
});
