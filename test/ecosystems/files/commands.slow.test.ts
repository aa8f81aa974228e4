import { delimiter, join } from 'node:path';
import t from 'tap';
import { needs } from '../../support/needs.js';
import { family, prove, troubles } from '../../support/results.js';
import { tempFolder, world } from '../../support/world.js';

const HOST = {
  name: 'copy',
  install: 'mkdir "$PROOF_PREFIX/bin" && cp "$PROOF_SUBJECT/hello" "$PROOF_PREFIX/bin"',
  list: 'test -x "$PROOF_PREFIX/bin/hello"',
  invoke: 'hello',
  remove: 'rm "$PROOF_PREFIX/bin/hello"',
};
const says = { run: 'hello', expect: { stdout: { equals: 'hi' } } };

function project(t, host, more = {}) {
  return world(t, {
    hello: '#!/bin/sh\necho hi\n',
    'proof.yaml': { hosts: [{ ...HOST, ...host }] },
    'cases/a.yaml': family({ says }),
    ...more,
  });
}

const everywhere = (gist) => ({ 'host/lifecycle': gist, 'host/absent': gist, 'a/says': gist });
const HOSTS = [
  ['a whole host', {}, {}],
  [
    'an install from the archive',
    {
      install:
        'mkdir "$PROOF_PREFIX/bin" && tar -xzf "$PROOF_ARCHIVE" -C "$PROOF_PREFIX/bin" --strip-components 1',
    },
    {},
  ],
  [
    'an install that does nothing',
    { install: 'true' },
    { ...everywhere('fail'), 'host/absent': 'fail remove-failed' },
  ],
  ['an install that fails', { install: '"$PROOF_SUBJECT/install.sh"' }, everywhere('fail install-failed')],
  [
    'an installer that is not there',
    { install: 'cd . && no-such-installer add' },
    everywhere('partial harness'),
  ],
  ['a removal that does nothing', { remove: 'true' }, { 'host/lifecycle': 'fail', 'host/absent': 'fail' }],
  ['a probe that always succeeds', { invoke: 'hello || true' }, { 'host/absent': 'fail' }],
  [
    'no probe at all',
    { list: undefined, invoke: undefined },
    { 'host/lifecycle': 'partial not-shown', 'host/absent': 'partial not-shown' },
  ],
  [
    'an install that wants the network',
    { install: 'echo "curl: (6) Could not resolve host: example.invalid" >&2; exit 6' },
    everywhere('partial network'),
  ],
];
for (const [title, host, want] of HOSTS) {
  t.test(title, needs('tar'), async (t) => t.strictSame(troubles(await prove(project(t, host))), want));
}

/** A PATH with the program `polish` on it, outside the system's folders. */
function withPolish(t) {
  const polish =
    '#!/bin/sh\n[ "$1" = --version ] && echo "polish 4.2" && exit\n! grep TODO "$1" && cat "$1"\n';
  return {
    env: { PATH: join(tempFolder(t, { 'bin/polish': polish }), 'bin') + delimiter + process.env.PATH },
  };
}

for (const isolation of ['auto', 'process']) {
  t.test(`an install may link to the host's tools, with isolation ${isolation}`, async (t) => {
    const user = project(
      t,
      {
        tools: { polish: 'polish --version' },
        install: `${HOST.install} && ln -s "$(command -v polish)" "$PROOF_PREFIX/bin/linked"`,
      },
      { 'cases/b.yaml': family({ linked: { run: 'linked --version' } }) },
    );
    const run = await prove(user, ['--isolation', isolation], withPolish(t));
    t.strictSame(troubles(run), {});
    t.equal(run.results['host/lifecycle'].host_and_version.version, 'polish 4.2');
  });
}

t.test('a native validator sees the released tree, and only the tools that it names', async (t) => {
  const validator = { layer: 'package', tools: { polish: 'polish --version' } };
  const user = world(t, {
    'done.txt': 'done\n',
    'draft.txt': 'TODO\n',
    'proof.yaml': 'pack: tree',
    'package.json': { name: 'a', version: '1.0.0', files: [] },
    'cases/a.yaml': family({
      clean: { ...validator, run: 'polish done.txt && rm draft.txt' },
      faulty: { ...validator, run: 'polish draft.txt', expect: { stdout: { not_contains: 'TODO' } } },
      unnamed: { layer: 'package', run: 'polish done.txt' },
      missing: { layer: 'package', tools: { 'no-such-tool': 'no-such-tool -v' }, run: 'true' },
    }),
  });
  const { gists, results } = await prove(user, ['--only', 'a/*', '--jobs', '1'], withPolish(t));
  t.strictSame(gists, {
    'a/clean': 'pass',
    'a/faulty': 'fail',
    'a/unnamed': 'fail',
    'a/missing': 'partial harness',
  });
  t.hasStrict(results['a/clean'], {
    layer: 'package',
    host_and_version: { name: 'tree', validators: { polish: 'polish 4.2' } },
  });
  t.match(
    results['a/faulty'].observed_evidence.checks.at(-1),
    { ok: false },
    'no case changes the tree for another',
  );
  t.equal((await user.cli(['run', '--only', 'a/missing'])).code, 2, 'a missing tool is no failed release');
});
