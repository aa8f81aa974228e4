// Which claims a config, a case and --host amount to.
import t from 'tap';
import { caseFile, claimOf, greet, notes, outcomes } from '../support/releases.js';
import { world } from '../support/world.js';

const placed = ({ json }, id) =>
  json.planned.filter((claim) => claim.id === id).map(({ host, host_version }) => [host, host_version]);

function ownHost(name, more = '') {
  const file = '"$PROOF_PREFIX/notes.txt"';
  return `{ name: ${name}, install: 'cp "$PROOF_SUBJECT/notes.txt" ${file}${more}', list: 'test -f ${file}' }`;
}

t.test('two versions of a host are two hosts', async (t) => {
  const cases = caseFile({
    every: { run: 'greet Ada' },
    named: { run: 'greet Ada', hosts: ['npm', 'npm@10.9.2'] },
    one: { run: 'greet Ada', hosts: ['npm@11.0.0'] },
  });
  const config = 'hosts: [npm@10.9.2, npm@11.0.0]\n';
  const { cli } = world(t, greet({}, { 'proof.yaml': config, 'cases/c.yaml': cases }));
  const [older, newer] = [
    ['npm', '10.9.2'],
    ['npm', '11.0.0'],
  ];

  const all = await cli(['run', '--dry-run', '--json']);
  for (const id of ['host/lifecycle', 'c/every', 'c/named'])
    t.strictSame(placed(all, id), [older, newer], id);
  t.strictSame(placed(all, 'c/one'), [newer]);

  const { json } = await cli(['gate', '--json', '--host', 'npm@11.0.0']);
  t.ok(claimOf(json, 'c/one'), '--host keeps a case that names its version');
  t.strictSame(json.omitted, { hosts: ['npm@10.9.2'], cases: [] });
});

t.test('a case cannot ask npm to install a tree', async (t) => {
  const { cli } = world(t, notes({ 'cases/c.yaml': caseFile({ one: { run: 'true', hosts: ['npm'] } }) }));
  t.match(await cli(['run']), { code: 2, stderr: 'cases/c.yaml:2: the host npm needs an npm package' });
});

t.test('a gate that --host narrowed says what it left out', async (t) => {
  const cases = caseFile({ two: { run: 'false', hosts: ['b'] } });
  const config = `hosts: [${ownHost('a')}, ${ownHost('b')}]\n`;
  const { cli } = world(t, notes({ 'proof.yaml': config, 'cases/c.yaml': cases }));
  await cli(['run', '--host', 'a']);
  t.match(await cli(['gate', '--host', 'a']), { code: 0, stdout: '--host left out b, c/two' });
  t.equal((await cli(['gate'])).code, 1);
});

t.test('a review holds only for the setups that there were to review', async (t) => {
  const cases = caseFile({ tone: { run: 'cat "$PROOF_PREFIX/notes.txt"', manual: 'Is it polite?' } });
  const { cli, write } = world(t, notes({ 'proof.yaml': `hosts: [${ownHost('a')}]`, 'cases/c.yaml': cases }));
  const run = () => cli(['run', '--only', 'c', '--json']);
  const review = (flag) => cli(['review', 'c/tone', flag, '--reason', 'I read it.']);
  const gate = async () => (await cli(['gate', '--json'])).json;

  t.strictSame(outcomes((await run()).json), { 'c/tone': 'manual' });
  await review('--pass');
  t.match(claimOf(await gate(), 'c/tone').reason, /^unpaired/);

  write({ 'proof.yaml': `hosts: [${ownHost('a', '; true')}]` });
  await run();
  t.match(claimOf(await gate(), 'c/tone').reason, /^manual/);

  await review('--fail');
  t.match((await review('--pass')).stdout, 'an earlier review said no');
  write({ 'cases/c.yaml': cases.replace('polite', 'short') });
  t.hasStrict((await gate()).history, [{ id: 'c/tone', why: 'case-edited' }], 'a no outlasts an edit');
});
