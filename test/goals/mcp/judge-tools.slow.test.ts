import { existsSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { connectAgent } from '../../support/agent-client.js';
import { exact } from '../../support/exact.js';
import { world } from '../../support/world.js';

t.test('an agent compiles a contract, and has each iteration judged', async (t) => {
  const user = world(t, { 'app.js': 'x'.repeat(100), LICENSE: 'MIT' });
  user.git('init', '-q');
  const { call } = await connectAgent(t, user, 'worker');
  const asked = await call('compile_contract', { goal: 'Make it better', risk: 'balanced' });
  t.strictSame(
    asked.questions.map(({ argument }) => argument),
    ['priority', 'unacceptable', 'quality_vs_speed', 'simplicity_vs_completeness', 'stop_when'],
  );

  const size = { name: 'size', measure: 'wc -c < app.js', direction: 'lower', target: 10 };
  const contract = {
    goal: 'Cut the size',
    criteria: [size],
    failures: [{ name: 'unlicensed', unless: 'test -s LICENSE' }],
  };
  t.hasStrict(await call('compile_contract', { ...contract, dry_run: true }), {
    ok: true,
    contract: { goal: 'Cut the size' },
  });
  t.notOk(existsSync(join(user.dir, 'goal.yaml')));
  t.hasStrict(await call('judge_goal'), { isError: true, code: 'goal-missing' });
  t.hasStrict(await call('compile_contract', contract), { file: 'goal.yaml', criteria: [{ value: 100 }] });

  for (const { files, drift, want } of [
    { files: { 'app.js': 'x'.repeat(50) }, want: { verdict: 'CONTINUE' } },
    { files: {}, drift: { proxy: 'yes', complexity: 'yes' }, want: { verdict: 'ROLLBACK', rule: 2 } },
    { files: { 'app.js': 'x', LICENSE: '' }, want: { verdict: 'ROLLBACK', violations: ['unlicensed'] } },
    { files: { LICENSE: 'MIT' }, want: { verdict: 'STOP', stop: 'achieved' } },
  ]) {
    user.write(files);
    t.match(await call('judge_goal', { drift }), exact(want), JSON.stringify(want));
  }

  const looser = { ...contract, criteria: [{ ...size, target: 1000 }] };
  t.hasStrict(await call('compile_contract', looser), { isError: true, code: 'goal-exists' });
  t.match(await call('compile_contract', { ...looser, force: true }), { contractChanges: [/target/] });
});

t.test('a contract that is compiled outside any project is blessed where the judge looks', async (t) => {
  const user = world(t);
  const { call } = await connectAgent(t, user, 'worker', { env: { PLUGIN_DATA: join(user.root, 'data') } });
  await call('compile_contract', { goal: 'Write it', criteria: [{ name: 'it', check: 'test -e it' }] });
  user.write({ it: '' });
  t.hasStrict(await call('judge_goal'), { stop: 'achieved' });
});
