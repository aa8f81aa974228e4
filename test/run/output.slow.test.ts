// What run and gate say to a person.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { caseFile, notes } from '../support/releases.js';
import { world } from '../support/world.js';

const READ = 'cat "$PROOF_SUBJECT/notes.txt"';

t.test('a failure comes with what to do about it', async (t) => {
  const cases = caseFile({
    absent: { run: 'no-such-program' },
    later: { run: READ, expect: JSON.parse('{"then": ["test -f out.txt"]}') },
    path: { run: 'echo "$PROOF_SUBJECT"; false' },
    tone: { run: READ, manual: 'Is it polite?' },
  });
  const waivers = [
    '{ case: behavior/absent, reason: Known. }',
    '{ case: behavior/later, code: other, reason: Narrow. }',
    '{ case: behavior/typo, reason: Mistyped. }',
  ];
  const { cli } = world(
    t,
    notes({ 'cases/behavior.yaml': cases, 'proof.yaml': `waive: [${waivers.join()}]` }),
  );

  const { code, stdout } = await cli(['run', '--layer', 'behavior']);
  t.equal(code, 1);
  t.match(stdout, /ran {2}no-such-program[^]*name it under the case's `tools`/);
  t.match(stdout, 'expected  0 from `test -f out.txt`');
  t.notMatch(stdout, /<tmp>.*-\w{6}\b/, "a temporary folder's random ending is left out");
  t.match(stdout, 'proofledger review behavior/tone --pass');
  t.match(stdout, 'A waiver covers behavior/absent.');

  const gate = await cli(['gate']);
  t.match(
    gate.stdout,
    /Known\.\n.*Narrow\. \(does not match every error\)\n.*Mistyped\. \(matches no case\)/,
  );
});

t.test('many cases at once draw no warning from Node', async (t) => {
  const { cli } = world(
    t,
    notes({ 'cases/c.yaml': caseFile({ one: { run: `sleep 1; ${READ}`, control: false } }) }),
  );
  const { code, stderr } = await cli(['run', '--only', 'c', '--repeat', '12', '--jobs', '12']);
  t.equal(code, 0);
  t.notMatch(stderr, 'Warning');
});

t.test('a kept workspace goes by the name of its case', async (t) => {
  const { cli } = world(t, notes({ 'cases/c.yaml': caseFile({ one: { run: 'touch made; false' } }) }));
  const { kept } = (await cli(['run', '--only', 'c', '--keep', '--json'])).json;
  t.teardown(() => rmSync(kept, { recursive: true }));
  const name = readdirSync(kept).find((entry) => entry.startsWith('c.one.'));
  t.strictSame(readdirSync(join(kept, name)), ['made']);
});
