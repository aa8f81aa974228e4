import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import t from 'tap';
import { walkFiles } from '../../../../src/core/walk.js';
import { needsHosts } from '../../../support/agents.js';
import { listen } from '../../../support/servers.js';
import { skillText } from '../../../support/trees.js';
import { world } from '../../../support/world.js';
import { evidenceOf, KEY, promptCase, run, scriptedAgent, shell, verdictOf, WITH_KEY } from './runs.js';

const HOST = 'claude-code';
const SKILL = { 'skills/greet/SKILL.md': skillText('greet') };
const USE_SKILL = { tool: 'Skill', input: { skill: 'greet' } };
const BEHAVIOR = ['--layer', 'behavior'];
const sh = (command) => shell(HOST, command);

const userWith = (t, model, cases) =>
  world(t, { ...SKILL, 'proof.yaml': { hosts: [HOST], model }, 'cases/p.yaml': { cases } });

t.setTimeout(600_000);

t.test('each expectation can fail', needsHosts(HOST), async (t) => {
  const { model } = await scriptedAgent(t, HOST, [
    ['[errs]', [sh('echo 2 > a.txt; touch b.txt')], 'Oops.'],
    ['[meddles]', [USE_SKILL]],
    ['[checked-later]', [sh('echo 2 > a.txt')]],
    ['[may-not-write]', [sh('touch a.txt')]],
  ]);
  const everything = {
    response: { contains: 'Done' },
    files: { 'a.txt': { equals: '1' } },
    workspace: { only: ['a.txt'] },
    skill: 'used',
    max_tool_calls: 0,
  };
  const user = userWith(t, model, [
    promptCase('errs', everything),
    promptCase('meddles', { skill: 'unused' }, { kind: 'negative' }),
    { ...promptCase('checked-later'), expect: JSON.parse('{ "then": ["grep 2 a.txt", "grep 1 a.txt"] }') },
    promptCase('may-not-write', { files: { 'a.txt': 'exists' } }, { permissions: ['read', 'exec'] }),
    promptCase('asks-nothing', { workspace: 'unchanged' }),
    promptCase('forbids-nothing', undefined, { kind: 'negative' }),
  ]);
  const { code, of } = await run(user, BEHAVIOR, WITH_KEY);
  t.equal(code, 1);
  t.equal(verdictOf(of('p/errs')), 'fail response file a.txt workspace skill tool calls');
  t.equal(verdictOf(of('p/meddles')), 'fail skill');
  t.equal(verdictOf(of('p/checked-later')), 'fail then 2 exit');
  t.equal(verdictOf(of('p/may-not-write')), 'fail file a.txt', 'without `write`, not even a command writes');
  t.equal(
    verdictOf(of('p/asks-nothing')),
    'vacuous',
    'a positive case that an idle agent passes proves nothing',
  );
  t.equal(verdictOf(of('p/forbids-nothing')), 'vacuous', 'nor does a negative one that expects nothing');
});

t.test('an agent meets the setup and the services', needsHosts(HOST), async (t) => {
  const fetchIt = `node -e "fetch('http://127.0.0.1:8123').then((r) => r.text()).then(console.log)" > got.txt`;
  const { model } = await scriptedAgent(t, HOST, [['[served]', [sh(fetchIt)]]]);
  const mock =
    "require('http').createServer((_, r) => r.end(require('fs').readFileSync('data'))).listen(8123)";
  const around = {
    setup: 'printf served > data',
    services: { api: { run: ['node', '-e', mock], port: 8123 } },
  };
  const expect = { files: { 'got.txt': { equals: 'served' } }, workspace: { only: ['got.txt'] } };
  const { of } = await run(userWith(t, model, [promptCase('served', expect, around)]), BEHAVIOR, WITH_KEY);
  t.equal(verdictOf(of('p/served')), 'pass');
});

t.test('what counts as using a skill, and as ending', needsHosts(HOST), async (t) => {
  const file = '"$PROOF_SUBJECT/skills/greet/SKILL.md"';
  const { model } = await scriptedAgent(t, HOST, [
    ['[reads]', [sh(`node -p 'JSON.stringify(fs.readFileSync(process.argv[1], "utf8"))' ${file}`)]],
    ['[crashes]', [sh('kill -KILL $PPID')]],
  ]);
  const cases = ['idles', 'reads', 'crashes'].map((id) =>
    promptCase(id, { skill: 'unused' }, { kind: 'negative' }),
  );
  const user = userWith(t, model, cases);
  user.write({
    '.claude-plugin/plugin.json': { name: 'tiny', version: '1.0.0' },
    'hooks/hooks.json': {
      hooks: { SessionStart: [{ hooks: [{ type: 'command', command: `cat ${file}` }] }] },
    },
  });
  const { of } = await run(user, BEHAVIOR, WITH_KEY);
  t.equal(verdictOf(of('p/idles')), 'pass', 'what a hook adds to every conversation was not chosen');
  t.equal(verdictOf(of('p/reads')), 'fail skill', 'the file is known even when it is escaped');
  t.equal(verdictOf(of('p/crashes')), 'harness', 'a host that dies is no failure of the release');
});

t.test('trials, the baseline and their replay', needsHosts(HOST), async (t) => {
  const { model, requests } = await scriptedAgent(t, HOST, [['[greets]', [USE_SKILL]]]);
  const user = userWith(t, model, [
    promptCase('greets', { skill: 'used' }, { trials: 2, baseline_prompt: 'Do [it unaided].' }),
    promptCase('idles', { skill: 'unused' }, { kind: 'negative' }),
  ]);
  const { code, records } = await run(user, [...BEHAVIOR, '--baseline'], WITH_KEY);
  const greets = records.filter(({ case_id_or_command: { id } }) => id === 'p/greets');
  t.strictSame(greets.map(({ arm = 'release', trial, result }) => `${arm} ${trial} ${result}`).sort(), [
    'baseline 1 fail',
    'baseline 2 fail',
    'release 1 pass',
    'release 2 pass',
  ]);
  t.equal(code, 0, 'a baseline that fails is no failure');
  const { claims } = (await user.cli(['gate', '--json'], WITH_KEY)).json;
  t.has(
    claims.find(({ id }) => id === 'p/greets'),
    { status: 'verified' },
  );
  const unaided = requests.filter(({ said }) => said.some((text) => text.includes('[it unaided]')));
  t.equal(unaided.length, 2, 'the baseline has a prompt of its own');

  const out = join(user.root, 'proof');
  await user.cli(['export', '--out', out], WITH_KEY);
  const replay = (...flags) => user.cli(['replay', out, '--only', 'p/greets', '--json', ...flags], WITH_KEY);
  const { model: idle } = await scriptedAgent(t, HOST, []);
  const { code: differs, json } = await replay(
    '--model',
    'mine',
    '--base-url',
    idle.base_url,
    '--key-env',
    idle.key_env,
  );
  t.has(
    [differs, json.claims],
    [1, [{ recorded: ['pass'], replayed: ['fail'], turns: 'sampled' }]],
    "the auditor's model is asked",
  );
  t.equal((await replay('--base-url', idle.base_url)).json.error.message, 'no model is named');
  t.equal(
    (await replay('--model', 'mine', '--key-env', 'UNSET')).json.error.message,
    'the variable that --key-env names is not set',
  );
});

t.test('the key stays outside', needsHosts(HOST), async (t) => {
  const { model, requests } = await scriptedAgent(t, HOST, [['[looks]', [sh('env')], `The key is ${KEY}.`]]);
  const user = userWith(t, model, [
    promptCase('looks', { response: { contains: 'key' } }, { pass_env: ['SCRIPTED_KEY'] }),
  ]);
  const { of } = await run(user, BEHAVIOR, WITH_KEY);
  t.equal(verdictOf(of('p/looks')), 'pass', 'the endpoint, which answers only to the key, answered');
  const sent = requests.flatMap(({ texts }) => texts).join('\n');
  t.match(sent, 'PROOF_SUBJECT=', 'the agent printed its variables');
  t.notMatch(sent, KEY, 'and none holds the key, even with pass_env');
  t.match(evidenceOf(user, of('p/looks'), 'transcript'), 'The key is [secret]', 'an echo of it is masked');
  t.equal(JSON.parse(evidenceOf(user, of('p/looks'), 'turns')).turns[1].text, 'The key is [secret].');
  const stored = [...walkFiles(user.ledger)].map((path) => readFileSync(join(user.ledger, path), 'utf8'));
  const { stdout: records } = await user.cli(['log', '--json']);
  for (const secret of [KEY, model.base_url])
    t.notMatch([records, ...stored].join('\n'), secret, 'not in the ledger');
});

t.test('with an empty key', needsHosts(HOST), async (t) => {
  const { model, requests } = await scriptedAgent(t, HOST, []);
  const user = userWith(t, model, [promptCase('greets', { skill: 'used' }, { dimension: 'tact' })]);
  const options = { env: { SCRIPTED_KEY: '' } };
  const { code, of } = await run(user, [], options);
  t.strictSame([code, of('p/greets'), requests], [0, undefined, []], 'a prompt case is not run');

  const gate = (...flags) => user.cli(['gate', '--json', ...flags], options);
  const { code: open, json } = await gate();
  t.has(
    json.claims.find(({ id }) => id === 'p/greets'),
    { status: 'unverified' },
  );
  t.equal(open, 0, 'and leaves the gate open');
  for (const require of [{ layers: ['behavior'] }, { dimensions: ['tact'] }]) {
    user.write({ 'proof.yaml': { hosts: [HOST], model, require } });
    t.equal((await gate()).code, 1, `unless its ${Object.keys(require).join()} are required`);
    t.equal((await gate('--advisory')).code, 0, 'and the gate is not advisory');
  }
});

t.test('an endpoint that refuses the key', needsHosts(HOST), async (t) => {
  const url = await listen(
    t,
    createServer((_request, response) => response.writeHead(401).end('{}')),
  );
  const model = { name: 'scripted', base_url: url, key_env: 'SCRIPTED_KEY' };
  const user = userWith(t, model, [promptCase('idles', { workspace: 'unchanged' }, { kind: 'negative' })]);
  const { code, error, of } = await run(user, BEHAVIOR, WITH_KEY);
  t.equal(verdictOf(of('p/idles')), 'harness', 'gives no pass to a case that expects nothing to happen');
  t.equal(code, 2);
  t.match(error, { message: 'answered 401', next: 'model.key_env' });
});
