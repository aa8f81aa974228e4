import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { exact } from '../support/exact.js';
import { editLines } from '../support/ledgers.js';
import { world } from '../support/world.js';

const FILES = {
  'greet.sh': 'echo "Hello, $1"\n',
  'proof.yaml': 'require: { layers: [package, behavior] }\n',
  'cases/greeting.yaml': `cases:
  - id: by-name
    kind: positive
    pass_env: [GUEST]
    run: sh "$PROOF_SUBJECT/greet.sh" "\${GUEST:-Ada}"
    expect: { stdout: { contains: "Hello, Ada" } }
    untested: Other names.
  - id: no-name
    kind: negative
    run: sh "$PROOF_SUBJECT/greet.sh"
    expect: { stdout: { not_contains: Ada } }
    untested: Other arguments.
`,
};

const project = world(t, FILES);

/** Someone with a key of their own, at work in the project. Ledgers lie beside it. */
async function member() {
  const { cli } = world(t);
  const inProject = (args, env) => cli([...args, '--json'], { cwd: project.dir, env });
  const { id, pem } = (await inProject(['key', 'show'])).json;
  return {
    id,
    pem,
    cli: (ledger, args, env) => inProject([...args, '--ledger', `../${ledger}`], env),
  };
}

const [ada, bo, owner] = await Promise.all([member(), member(), member()]);
const pins = (...members) => members.flatMap(({ id }) => ['--trust', id]);
const merge = (into, ...sources) =>
  owner.cli(into, ['merge', ...sources.map((name) => `../${name}`), ...pins(ada, bo)]);
const statusesOf = ({ json }) =>
  [...new Set(json.claims.map(({ status }) => status))].sort((a, b) => a.localeCompare(b));
const byName = ({ json }) => json.claims.find(({ id }) => id === 'greeting/by-name');
const lastFileOf = (ledger) =>
  join(project.root, ledger, 'records', readdirSync(join(project.root, ledger, 'records')).at(-1));

await Promise.all([ada.cli('first', ['run', '--shard', '1/2']), bo.cli('second', ['run', '--shard', '2/2'])]);
const failed = await bo.cli('failed', ['run', '--only', 'greeting/by-name'], { GUEST: 'Grace' });

t.test('two shards with different keys merge into an open gate, and one alone does not', async (t) => {
  t.equal((await merge('merged', 'first')).code, 0);
  const half = await owner.cli('merged', ['gate']);
  t.equal(half.code, 1);
  t.strictSame(statusesOf(half), ['unverified', 'verified']);

  await merge('merged', 'second');
  const whole = await owner.cli('merged', ['gate']);
  t.equal(whole.code, 0);
  t.strictSame(statusesOf(whole), ['verified']);
  t.match(await ada.cli('merged', ['gate', ...pins(owner)]), { code: 0 }, 'a pin on the owner is enough');
  t.match(
    await ada.cli('merged', ['gate', ...pins(ada, bo)]),
    { code: 1, json: { trusted: false } },
    'and needed',
  );
});

t.test('a failure in any merged ledger shuts the gate', async (t) => {
  t.equal(failed.code, 1);
  for (const sources of [
    ['failed', 'first', 'second'],
    ['first', 'second', 'failed'],
  ]) {
    await merge(sources.join('-'), ...sources);
    const gate = await owner.cli(sources.join('-'), ['gate']);
    t.match(
      { code: gate.code, ...byName(gate) },
      { code: 1, status: exact('partial'), reason: /^flaky/ },
      sources.join(', '),
    );
  }
});

t.test(
  'a key appends only while it is admitted, and retiring it undoes its passes but no failure',
  async (t) => {
    project.write({ '../ada.pem': ada.pem });
    await owner.cli('shared', ['key', 'add', '../ada.pem']);
    t.hasStrict(await bo.cli('shared', ['run']), { code: 2, json: { error: { code: 'key-not-admitted' } } });
    t.equal((await ada.cli('shared', ['run'])).code, 0);
    t.equal((await owner.cli('shared', ['gate'])).code, 0);

    await ada.cli('shared', ['run', '--only', 'greeting/by-name'], { GUEST: 'Grace' });
    await owner.cli('shared', ['key', 'remove', ada.id]);
    const gate = await owner.cli('shared', ['gate']);
    t.strictSame(statusesOf(gate), ['failed', 'unverified']);
    t.match(gate.json.claims[0].reason, /^untrusted.*retired/);
    t.match(await ada.cli('shared', ['run']), { code: 2, json: { error: { message: /retired/ } } });
  },
);

t.test('an advisory gate accepts any signer, says so, and forgives nothing else', async (t) => {
  await merge('fork', 'first', 'second');
  const strict = await bo.cli('fork', ['gate']);
  t.match(strict, { code: 1, stdout: owner.id });
  t.strictSame(statusesOf(strict), ['unverified']);
  t.match(await bo.cli('fork', ['gate', '--advisory']), { code: 0, json: { trust: { advisory: true } } });
  t.equal((await owner.cli('first', ['gate', '--advisory'])).code, 1, 'not missing evidence');
  t.equal(byName(await owner.cli('failed', ['gate', '--advisory'])).status, 'failed', 'nor a failure');
  editLines(join(project.root, 'fork'), 1, ([merged, a, b, ...rest]) => [merged, b, a, ...rest]);
  t.match(await bo.cli('fork', ['gate', '--advisory']), { code: 1, json: { intact: false } }, 'nor damage');
});

t.test('cutting a failure off the end does not open the gate', async (t) => {
  await merge('cut', 'first', 'second');
  project.write({ '../before': (await owner.cli('cut', ['audit'])).stdout });
  await merge('cut', 'failed');
  project.write({ '../after': (await owner.cli('cut', ['audit'])).stdout });
  rmSync(lastFileOf('cut'));

  const rolledBack = { code: 1, json: { ok: false, findings: [{ code: 'ledger-rolled-back' }] } };
  t.match(await owner.cli('cut', ['gate']), exact(rolledBack), 'for the machine that saw it');
  t.match(
    await ada.cli('cut', ['gate', ...pins(owner), '--since', '../after']),
    exact(rolledBack),
    'or with --since',
  );
  t.match(await ada.cli('cut', ['gate', '--advisory', '--since', '../after']), exact(rolledBack));
  t.equal((await ada.cli('cut', ['gate', ...pins(owner), '--since', '../before'])).code, 0);
});
