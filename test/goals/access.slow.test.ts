import { join } from 'node:path';
import t from 'tap';
import { world } from '../support/world.js';

const COMMANDS = ['goal judge', 'goal bless', 'goal check', 'goal status', 'mission eval'];

t.test('an untrusted or damaged ledger is a no for every command, and nothing runs', async (t) => {
  const check = 'printf . >> ../runs';
  const user = world(t, {
    'goal.yaml': { goal: 'g', criteria: [{ name: 'c', check }] },
    'mission.yaml': {
      mission: {
        title: 't',
        goal: 'g',
        done_when: ['c'],
        done_when_refs: [{ index: 0, kind: 'command', value: check }],
      },
    },
  });
  await user.cli(['goal', 'bless']);
  async function expectNo(stdout, env) {
    for (const command of COMMANDS) {
      const answer = await user.cli([...command.split(' '), '--json'], { env });
      t.match(answer, { code: 1, json: { ok: false }, stdout }, command);
    }
  }

  await expectNo(/not trusted/, { PROOFLEDGER_HOME: join(user.root, 'another-home') });
  const first = '.proofledger/goals/records/0000000000.jsonl';
  user.write({ [first]: user.read(first).replace('"payload":"e', '"payload":"f') });
  await expectNo(/damaged/);
  t.equal(user.read('../runs'), '.');
});
