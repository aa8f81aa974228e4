// A script's options are not parsed as flags are. None may turn a run into one of nothing.
import t from 'tap';
import { evaluateMission, log, merge, replay, review, run } from '../../src/index.js';
import { exact } from '../support/exact.js';
import { notes } from '../support/releases.js';
import { world } from '../support/world.js';

t.test('options are checked', async (t) => {
  const { dir: cwd, home } = world(t, notes());
  process.env.PROOFLEDGER_HOME = home;

  for (const options of [
    { jobs: 0 },
    { jobs: NaN },
    { repeat: NaN },
    { layer: 'pkg' },
    { isolation: 'none' },
  ]) {
    await t.rejects(run({ cwd, ...options }), { code: exact('usage') }, Object.entries(options).join());
  }
  await t.rejects(review({ cwd, case: 'c/one', passed: 'no', reason: 'Read.' }), { code: exact('usage') });

  const refused = {
    'replay with no job': () => replay({ cwd, source: 'proof.tgz', jobs: 0 }),
    'replay with an unknown isolation': () => replay({ cwd, source: 'proof.tgz', isolation: 'none' }),
    'merge of nothing': () => merge({ cwd, sources: [] }),
    'log with no room': () => log({ cwd, limit: 0 }),
    'mission with no time': () => evaluateMission(cwd, { timeout: -1 }),
  };
  for (const [name, call] of Object.entries(refused)) await t.rejects(call, { code: exact('usage') }, name);

  const planned = async (options) => (await run({ cwd, dryRun: true, ...options })).planned.length;
  t.equal(await planned({ only: [], layer: [], host: [] }), 3, 'an empty list narrows nothing');
  t.equal(
    await planned({ only: 'package/files', layer: 'package', host: 'tree' }),
    1,
    'a text is a list of one',
  );
});
