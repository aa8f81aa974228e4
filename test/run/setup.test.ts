import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { behavior, READ } from '../support/behavior.js';
import { caseFile, outcomes, recordOf } from '../support/releases.js';

t.test('setup prepares the workspace, and its failure is never a pass', async (t) => {
  const { run } = behavior(t, {
    'cases/s.yaml': caseFile({
      made: {
        setup: ['mkdir made', ['touch', 'made/a']],
        run: `test -f made/a; ${READ}`,
        expect: { workspace: 'unchanged' },
      },
      removed: { setup: 'touch a', run: `rm a; ${READ}`, expect: { workspace: 'unchanged' } },
      broken: { kind: 'negative', setup: 'echo no luck >&2; exit 2', run: 'exit 2', expect: { exit: 2 } },
      slow: { setup: 'sleep 60', timeout: '200ms', run: READ },
      'in-the-control': { setup: 'touch a', run: 'test -f a' },
      'only-setup-needs-it': { setup: READ, run: 'true' },
      'builds-on-it': { setup: `${READ} >copy`, run: 'grep First copy' },
    }),
  });
  const answer = await run();
  t.strictSame(outcomes(answer), {
    's/made': 'pass',
    's/removed': 'fail',
    's/broken': 'fail',
    's/slow': 'fail',
    's/in-the-control': 'vacuous',
    's/only-setup-needs-it': 'vacuous',
    's/builds-on-it': 'pass',
  });
  const { observed_evidence, evidence } = recordOf(answer, 's/broken');
  t.strictSame(
    observed_evidence.findings.map(({ code, message }) => [code, message]),
    [['setup-failed', 'The setup command `echo no luck >&2; exit 2` ended with exit 2:\nno luck']],
  );
  t.strictSame(Object.keys(evidence), ['setup 1']);
});

t.test('the two folders are expanded in env, and never in a passed value', async (t) => {
  process.env.PASSED = 'a ${PROOF_WORKSPACE}';
  const env = { DATA: '${PROOF_WORKSPACE}/data', NOTES: '${PROOF_SUBJECT}/notes.txt', OTHER: '${HOME}' };
  const script = `cat "$NOTES"; [ "$DATA" = "$PWD/data" ]; [ "$PROOF_WORKSPACE" = "$PWD" ]
    [ "$OTHER" = '\${HOME}' ]; [ \${#PASSED} = 20 ]`;
  const { run } = behavior(t, {
    'cases/s.yaml': caseFile({ a: { env, pass_env: ['PASSED'], run: script } }),
  });
  t.strictSame(outcomes(await run()), { 's/a': 'pass' });
});

t.test("a tool comes from the project's node_modules before PATH", async (t) => {
  const user = behavior(t, {
    '.gitignore': 'node_modules\n',
    'node_modules/own/cli': '#!/bin/sh\necho own 1.0\n',
    'cases/s.yaml': caseFile({ a: { tools: { sort: 'sort --version' }, run: READ } }),
  });
  mkdirSync(join(user.dir, 'node_modules/.bin'));
  symlinkSync('../own/cli', join(user.dir, 'node_modules/.bin/sort'));
  t.strictSame(recordOf(await user.run(), 's/a').host_and_version.validators, { sort: 'own 1.0' });
});

t.test('a timeout in quotes is the same case as one without', async (t) => {
  const digestWith = async (timeout) => {
    const { run } = behavior(t, { 'cases/s.yaml': caseFile({ a: { timeout, run: READ } }) });
    return recordOf(await run(), 's/a').case_id_or_command.digest;
  };
  t.equal(await digestWith('30'), await digestWith(30));
});

t.test('keys that cannot work together are refused', async (t) => {
  const service = { run: 'true', port: 8123 };
  for (const { more, message } of [
    {
      more: { layer: 'package', hosts: ['npm'] },
      message: /s\.yaml:\d+: a case with layer: package runs .* on no host/,
    },
    {
      more: { services: { a: service, b: { ...service } } },
      message: /the services a and b have the same port/,
    },
    { more: { services: { a: { run: 'true' } } }, message: /needs the key "port"/ },
  ])
    await t.rejects(behavior(t, { 'cases/s.yaml': caseFile({ a: { run: READ, ...more } }) }).run(), {
      message,
    });
});
