import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { world } from '../support/world.js';

const pair = (run) => ({
  cases: ['positive', 'negative'].map((kind) => ({ id: kind, kind, run, untested: 'All else.' })),
});
const PACKAGE = {
  'package.json': { name: 'demo', version: '1.0.0', license: 'MIT', files: ['index.js'] },
  'index.js': 'exports.a = 1;\n',
  'README.md': '# demo\n',
  LICENSE: 'MIT\n',
  'cases/load.yaml': pair(`node -e "require('demo')"`),
};

t.test('a passing run is short, and --verbose says the rest', async (t) => {
  const user = world(t, PACKAGE);
  const { code, stdout, stderr } = await user.cli(['run', '--no-record']);
  t.equal(code, 0);
  // How many lines tell of progress depends on the machine's speed. There is room for two.
  const told = (stderr + stdout)
    .split('\n')
    .filter((line) => line !== '' && !/^(warning:|Packing|\[)/.test(line));
  t.ok(told.length <= 10, 'at most 12 lines', { told });
  t.match(stdout, /\n {2}Behavior +2 passed on npm [^]* Nothing was recorded\.\n/);
  t.strictSame([join(user.dir, '.proofledger'), join(user.home, 'keys')].filter(existsSync), []);

  const verbose = await user.cli(['run', '--verbose', '--layer', 'behavior']);
  t.match(verbose.stdout, /pass +load\/positive[^]*Not tested\n[^]*All else\./);
  t.match(verbose.stderr, /\[2\/2\] pass load\//);
});

t.test('one cause is told once, and last', async (t) => {
  const user = world(t, { ...PACKAGE, 'index.js': "throw new Error('no ' + 'engine');\n" });
  const { stdout } = await user.cli(['run', '--layer', 'behavior']);
  t.equal(stdout.match(/Error: no engine/g)?.length, 1);
  t.match(stdout, /Failures\n +FAIL +load\/positive[^]*The same in load\/negative\.\n\n2 failed\./);
});

t.test('--watch runs again after an edit, and not after its own build', async (t) => {
  const manifest = { ...PACKAGE['package.json'], scripts: { prepack: 'cp source.js index.js' } };
  const user = world(t, { ...PACKAGE, 'package.json': manifest, 'source.js': 'exports.a = 1;\n' });
  const { child, output, done } = user.startCli(['run', '--watch', '--only', 'package/imports']);
  const runs = () => output.stderr.match(/Watching for changes/g)?.length ?? 0;
  const until = async (count) => {
    while (runs() < count && child.exitCode === null) await sleep(100);
  };
  await until(1);
  user.write({ 'source.js': "require('./gone.js');\n" });
  await until(2);
  await sleep(2000);
  child.kill('SIGINT');
  const { code, stdout, stderr } = await done;
  t.equal(code, 130);
  t.strictSame(stdout.match(/^\d+ \w+(?=\. Nothing was recorded)/gm), ['1 passed', '1 failed']);
  t.notMatch(stderr, /interrupted/, 'no third run had begun');
  t.notOk(existsSync(user.ledger));
});

t.test("a README's link into the repository is a warning only when it is dead there", async (t) => {
  const files = { ...PACKAGE, 'README.md': '[a](docs/a.md) [b](docs/gone.md)\n', 'docs/a.md': '# a\n' };
  const dead = async (fields) => {
    const user = world(t, { ...files, 'package.json': { ...PACKAGE['package.json'], ...fields } });
    const { json } = await user.cli(['run', '--only', 'package/links', '--json']);
    return json.records[0].observed_evidence.findings.map(({ message }) => /docs\/\w+/.exec(message)[0]);
  };
  t.strictSame(await dead({ repository: 'github:example/demo' }), ['docs/gone']);
  t.strictSame((await dead({})).length, 2);
});
