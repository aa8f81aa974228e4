// What `run` says before any case has run.
import t from 'tap';
import { run } from '../../src/index.js';
import { behavior, READ } from '../support/behavior.js';
import { caseFile, greet } from '../support/releases.js';
import { world } from '../support/world.js';

t.test('a family that lacks its pair is named at once', async (t) => {
  const user = behavior(t, {
    'cases/lone.yaml': caseFile({ a: { run: READ }, b: { kind: 'negative', layer: 'package', run: 'true' } }),
    'cases/pair.yaml': caseFile({ a: { run: READ }, b: { kind: 'negative', run: READ } }),
  });
  const events = [];
  const { warnings } = await user.run({ onEvent: (event) => events.push(event) });
  const message = 'The family lone has no negative case, so the gate will count it as unpaired.';
  t.strictSame(events[0], { type: 'warning', message });
  const unpaired = (all) => all.filter(({ code }) => code === 'case-unpaired').map(({ path }) => path);
  t.strictSame(unpaired(warnings), ['cases/lone.yaml']);
  t.strictSame(unpaired((await user.run({ only: 'pair/a', dryRun: true })).warnings), []);
  user.write({
    'proof.yaml': { waive: [{ case: 'lone/*', code: 'unpaired', reason: 'It takes no input.' }] },
  });
  t.strictSame(unpaired((await user.run({ dryRun: true })).warnings), []);
});

t.test('an unpacked package whose prepare cannot run is told a way that works', async (t) => {
  const user = world(t, greet({ scripts: { prepare: 'a-tool-that-is-missing' } }));
  const { code, next } = await run({ cwd: user.dir }).catch((error) => error);
  t.equal(code, 'pack-failed');
  t.match(next, /proofledger run npm:greet@1\.0\.0/);
  const [, command, subject] = /(tar .*) && proofledger run (\S+)/.exec(next);
  t.equal((await user.exec('sh', ['-c', command])).code, 0);
  const { planned } = await run({ cwd: user.dir, subject, dryRun: true, previous: 'none' });
  t.ok(
    planned.some(({ id }) => id === 'host/entries'),
    'it is proved as an npm package',
  );
});
