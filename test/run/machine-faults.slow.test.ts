import { join } from 'node:path';
import t from 'tap';
import { needs } from '../support/needs.js';
import { caseFile, notes, outcomes } from '../support/releases.js';
import { npmPackage } from '../support/packages.js';
import { CLI, world } from '../support/world.js';

const READ = 'test -f "$PROOF_SUBJECT/notes.txt"';
const RUN = ['run', '--layer', 'behavior', '--json'];

/** Runs the command on a machine that differs from this one by these arguments of bubblewrap. */
function runWith(user, mounts, env) {
  return user.exec('bwrap', ['--dev-bind', '/', '/', ...mounts, process.execPath, CLI, ...RUN], { env });
}

t.test('a failure for want of what the case asked of the machine is partial', async (t) => {
  const cases = caseFile({
    needy: { pass_env: ['DEMO_TOKEN'], run: `${READ} && test -n "$DEMO_TOKEN"` },
    content: { kind: 'negative', pass_env: ['DEMO_TOKEN'], run: READ },
  });
  const user = world(t, notes({ 'cases/a.yaml': cases }));
  for (const env of [{}, { DEMO_TOKEN: '' }]) {
    t.strictSame(outcomes((await user.cli(RUN, { env })).json), {
      'a/needy': 'harness',
      'a/content': 'pass',
    });
  }
  await user.cli(['run'], { env: { DEMO_TOKEN: 'a-test-value' } });
  t.equal((await user.cli(['gate'])).code, 0, 'a clean run opens the gate');

  const offline = 'echo getaddrinfo EAI_AGAIN; false';
  user.write({
    'cases/a.yaml': caseFile({
      asked: { network: true, run: offline },
      unasked: { run: offline },
      given: { pass_env: ['HOME'], run: 'false' },
    }),
  });
  t.strictSame(outcomes((await user.cli(RUN)).json), {
    'a/asked': 'harness',
    'a/unasked': 'fail',
    'a/given': 'fail',
  });
});

t.test('a full scratch disk is partial', needs('bwrap'), async (t) => {
  const write = `${READ} && head -c 16000000 /dev/zero > big`;
  const cases = caseFile({
    silent: { run: `${write} 2>/dev/null` },
    tidy: { kind: 'negative', run: `${write} || { rm big; false; }` },
  });
  const user = world(t, notes({ 'cases/a.yaml': cases, '../small/.keep': '' }));
  const TMPDIR = join(user.root, 'small');
  const { json } = await runWith(user, ['--size', '8000000', '--tmpfs', TMPDIR], { TMPDIR });
  t.strictSame(outcomes(json), { 'a/silent': 'harness', 'a/tidy': 'harness' });
  await user.cli(['run']);
  t.equal((await user.cli(['gate'])).code, 0, 'a clean run opens the gate');
});

t.test("Debian's global packages are out of sight", needs('bwrap'), async (t) => {
  const cases = caseFile({ hidden: { run: `${READ} && test ! -e /usr/share/nodejs/planted` } });
  const user = world(t, notes({ 'cases/a.yaml': cases, '../share/nodejs/planted/index.js': '' }));
  const { json } = await runWith(user, ['--ro-bind', join(user.root, 'share'), '/usr/share']);
  t.strictSame(outcomes(json), { 'a/hidden': 'pass' });
});

t.test(
  "a custom host's install that lacks only the network is partial",
  needs('bwrap', 'curl'),
  async (t) => {
    const installs = {
      silent: 'curl -s http://127.0.0.1:9/',
      refused: `node -e "require('net').connect(9, '127.0.0.1')"`,
      broken: 'exit 7',
    };
    const hosts = Object.entries(installs).map(([name, install]) => ({ name, install, list: 'false' }));
    const user = world(t, notes({ 'proof.yaml': { hosts } }));
    const { records } = (await user.cli(['run', '--only', 'host/lifecycle', '--json'])).json;
    t.strictSame(
      Object.fromEntries(
        records.map(({ host_and_version, reason, result }) => [host_and_version.name, reason ?? result]),
      ),
      { silent: 'network', refused: 'network', broken: 'fail' },
    );
  },
);

t.test('a package of more modules than may be open at once is not at fault', async (t) => {
  const names = Array.from({ length: 600 }, (_, index) => `m${index}.js`);
  const user = world(t, {
    ...npmPackage(
      { type: 'module', files: ['*.js'] },
      Object.fromEntries(names.map((name) => [name, 'export {};'])),
    ),
    'index.js': names.map((name) => `import './${name}';`).join('\n'),
    'cases/a.yaml': caseFile({ load: { run: ['node', '--input-type=module', '-e', 'import "demo"'] } }),
  });
  const limited = ['-c', 'ulimit -n 256 && exec "$@"', 'sh', process.execPath, CLI, 'run', '--json'];
  const { json } = await user.exec('sh', limited);
  const { 'a/load': own, ...builtIn } = outcomes(json);
  t.strictSame([...new Set(Object.values(builtIn))], ['pass']);
  t.notMatch(
    JSON.stringify(json.records.map(({ observed_evidence }) => observed_evidence.findings)),
    /EMFILE/,
  );
  t.match(own, /^(harness|pass)$/, 'a case of its own passes only on a Node that reads one module at a time');
});
