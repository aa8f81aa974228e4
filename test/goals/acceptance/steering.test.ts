import t from 'tap';
import { steeringLimit } from '../../../src/goals/acceptance/steering.js';
import { manual, projectWith } from './project.js';

const hook = (user, event, options) =>
  user.cli(['goal', 'hook'], { input: JSON.stringify(event), ...options });

t.test('the variables override the config', async (t) => {
  for (const [settings, env, want] of [
    [undefined, {}, 5],
    [{ max_steering_turns: 2 }, { PROOFLEDGER_MAX_STEERING_TURNS: '' }, 2],
    [{ max_steering_turns: 2 }, { PROOFLEDGER_MAX_STEERING_TURNS: '0' }, 0],
    [{ auto_steer: false }, { PROOFLEDGER_MAX_STEERING_TURNS: '9' }, 0],
    [{ auto_steer: false }, { PROOFLEDGER_AUTO_STEER: 'true' }, 5],
    [{ auto_steer: true }, { PROOFLEDGER_AUTO_STEER: '0' }, 0],
  ]) {
    t.equal(steeringLimit(settings, env), want, JSON.stringify([settings, env]));
  }
  const project = await projectWith(
    t,
    { 'proof.yaml': 'goals: { auto_steer: false }' },
    { criteria: [manual('a')] },
  );
  t.match(await hook(project, {}), { code: 0, stdout: /^$/ });
  const broken = await hook(project, {}, { env: { PROOFLEDGER_AUTO_STEER: 'maybe' } });
  t.match(broken, { code: 1, stdout: /^$/, stderr: /PROOFLEDGER_AUTO_STEER/ }, 'exit 2 would block for ever');
});
