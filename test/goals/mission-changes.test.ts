import t from 'tap';
import { evaluateMission } from '../../src/index.js';
import { world } from '../support/world.js';

const missionOf = (commands, more = {}) => ({
  'mission.yaml': {
    mission: {
      title: 't',
      goal: 'g',
      done_when: Object.keys(commands),
      done_when_refs: Object.values(commands).map((value, index) => ({ index, kind: 'command', value })),
      ...more,
    },
  },
});

function project(t, files) {
  const user = world(t, files);
  process.env.PROOFLEDGER_HOME = user.home;
  const after = async (edits = {}) => {
    user.write(edits);
    const { ok, changes } = await evaluateMission(user.dir);
    return { ok, changes: changes.filter((change) => !change.endsWith('mission.yaml')) };
  };
  return { ...user, after };
}

t.test(
  'a failing criterion that was deleted or weakened is named, however often one evaluates',
  async (t) => {
    const user = project(t, missionOf({ tests: 'false', lint: 'exit 2', built: 'test -e built' }));
    t.strictSame(await user.after(), { ok: false, changes: [] });
    const changes = [
      '"tests" failed, and has been removed or reworded',
      '"lint" failed by the command `exit 2`, and is now decided by the command `true`',
    ];
    t.strictSame(await user.after(missionOf({ lint: 'true', built: 'test -e built' })), {
      ok: false,
      changes,
    });
    const passing = { ok: true, changes: [...changes, 'files: added built'] };
    t.strictSame(await user.after({ built: '' }), passing, 'a second failure hides nothing');
    t.strictSame(await user.after(), passing, 'nor does a pass');
    t.match((await user.cli(['mission', 'eval'])).stdout, /last failing evaluation\n {2}- "tests" failed/);

    await user.after(missionOf({ docs: 'test -e docs' }));
    t.strictSame(
      await user.after({ docs: '' }),
      { ok: true, changes: ['files: added docs'] },
      'new work starts afresh',
    );
  },
);

t.test(
  'a verdict that was flipped on the same tree is named, and one that follows a fix is not',
  async (t) => {
    const FILE = '.mission/evals/review.result.yaml';
    const mission = missionOf(
      {},
      { done_when: ['review'], evals: [{ name: 'review', type: 'manual', description: 'd' }] },
    );
    const user = project(t, { ...mission, [FILE]: { passed: false } });
    await user.after();
    t.strictSame(await user.after({ [FILE]: { passed: true } }), {
      ok: true,
      changes: ['"review" failed, and its verdict was changed to a pass on the same tree'],
    });
    t.strictSame(await user.after({ 'fix.js': '', [FILE]: { passed: true, reason: 'fixed' } }), {
      ok: true,
      changes: ['files: added fix.js'],
    });
  },
);

t.test('another time limit does not retry a failure away', async (t) => {
  const user = project(t, missionOf({ lucky: 'test -f ../second || ! touch ../second' }));
  await user.after();
  t.equal((await evaluateMission(user.dir, { timeout: 30 })).criteria[0].status, 'pending');
});
