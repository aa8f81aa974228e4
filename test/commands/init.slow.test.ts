import { cpSync, existsSync, readdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { parse } from 'yaml';
import { PRODUCT_ROOT } from '../../src/core/product.js';
import { validatorFor } from '../../src/core/validators.js';
import { exact } from '../support/exact.js';
import { needs } from '../support/needs.js';
import { skillText } from '../support/trees.js';
import { world } from '../support/world.js';

const manifest = (more) => ({
  'package.json': { name: 'thing', version: '1.0.0', files: ['*.js'], ...more },
});
const written = ({ json }) => json.files.filter(({ status }) => status === 'written').map(({ path }) => path);
const idsIn = (user, file) => parse(user.read(file)).cases.map(({ id }) => id);

/** A server with these tools, which refuses a call with no arguments and saves any other. */
const server = (tools) => `#!/usr/bin/env node
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const isError = Object.keys(params?.arguments ?? {}).length === 0;
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } },
    'tools/list': { tools: ${JSON.stringify(tools.map((name) => ({ name, inputSchema: { type: 'object', required: ['key'] } })))} },
    'tools/call': { isError, content: [{ type: 'text', text: isError ? 'no key' : 'the answer at ' + Date.now() }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: result ?? {} }));
});
`;

async function provesWithNoEdit(t, user, flags = []) {
  const { code, json } = await user.cli(['run', '--json', ...flags]);
  t.equal(code, 0, 'run');
  t.strictSame(
    json.records.filter(({ result }) => result !== 'pass'),
    [],
    'nothing is vacuous',
  );
  t.match(await user.cli(['gate', ...flags]), { code: 0 }, 'gate');
  t.match((await user.cli(['export', '--out', '../proof.tgz', '--json', ...flags])).json, {
    supported: true,
  });
}

t.test('a library with a command', async (t) => {
  const user = world(t);
  cpSync(join(PRODUCT_ROOT, 'examples/npm-package'), user.dir, { recursive: true });
  const first = await user.cli(['init', '--json']);
  t.strictSame(written(first), ['proof.yaml', 'cases/library.yaml', 'cases/cli-greet.yaml']);
  t.notOk(existsSync(user.ledger), 'what it tried is not recorded');
  const { id } = (await user.cli(['key', 'show', '--json'])).json;
  t.hasStrict(parse(user.read('proof.yaml')), {
    trust: [id],
    require: { layers: ['package', 'host', 'behavior'] },
  });
  for (const path of written(first)) {
    const [, schema] = /^# yaml-language-server: \$schema=(\..+)/.exec(user.read(path));
    t.ok(existsSync(join(user.dir, dirname(path), schema)), `${path} names its schema`);
  }
  await provesWithNoEdit(t, user);

  const before = written(first).map(user.read);
  t.strictSame(written(await user.cli(['init', '--json'])), []);
  t.strictSame(written(first).map(user.read), before, 'a second init changes nothing');

  user.write({ 'lib/greet.js': 'export const greet = 1;\n', 'bin/greet.js': '#!/usr/bin/env node\n' });
  const { json } = await user.cli(['run', '--layer', 'behavior', '--json']);
  t.equal(
    json.records.filter(({ result }) => result === 'fail').length,
    3,
    'the starters notice a broken release',
  );
});

t.test('an MCP server', async (t) => {
  const files = (tools) => ({
    ...manifest({ bin: { 'thing-mcp': 'server.js' } }),
    'server.js': server(tools),
  });
  const reader = world(t, files(['erase_all', 'get_entry']));
  t.strictSame(written(await reader.cli(['init', '--json'])), ['proof.yaml', 'cases/thing-mcp.yaml']);
  t.strictSame(parse(reader.read('proof.yaml')).mcp_servers, { 'thing-mcp': ['thing-mcp'] });
  t.match(
    parse(reader.read('cases/thing-mcp.yaml')).cases,
    exact([
      { call: { tool: 'get_entry' }, expect: { response: { contains: /^the answer at$/ } } },
      { id: 'refuses-missing-arguments' },
    ]),
  );
  await provesWithNoEdit(t, reader);

  const writer = world(t, files(['erase_all']));
  await writer.cli(['init']);
  t.equal(
    idsIn(writer, 'cases/thing-mcp.yaml')[0],
    'offers-its-tools',
    'a tool that may write is given no arguments',
  );
});

t.test('a server that misbehaves stays in the config', async (t) => {
  const user = world(t, {
    ...manifest({ bin: { 'thing-mcp': 'server.js' } }),
    'server.js': server(['get_entry']).replace('\n', "\nconsole.log('Started');\n"),
  });
  const { notes } = (await user.cli(['init', '--json'])).json;
  t.match(notes.at(-1), /^`proofledger run` will fail on the host mcp\. .* printed "Started"/);
  t.strictSame(parse(user.read('proof.yaml')).mcp_servers, { 'thing-mcp': ['thing-mcp'] });
});

t.test('a skill', needs('bwrap'), async (t) => {
  const user = world(t, {
    'notes/SKILL.md': skillText('notes', '', '# Write notes\n\nTODO: more\n'),
    'README.md': '# x\n',
  });
  const answer = await user.cli(['init', '--json']);
  t.strictSame(written(answer), ['proof.yaml', 'cases/skill-notes.yaml', 'cases/trigger.yaml.example']);
  t.strictSame(parse(user.read('proof.yaml')).require.layers, ['package', 'host']);
  t.strictSame(
    parse(user.read('cases/skill-notes.yaml')).cases.map(({ layer }) => layer),
    ['package', 'package'],
  );
  t.match(user.read('cases/skill-notes.yaml'), 'no model was run', 'its boundary says how little it shows');
  t.ok(validatorFor('cases')(parse(user.read('cases/trigger.yaml.example'))));
  await provesWithNoEdit(t, user, ['--host', 'skills']);
});

t.test("a skill's evals become cases", needs('bwrap'), async (t) => {
  const evals = [
    {
      id: 1,
      prompt: 'Sum it up.',
      expected_output: 'A summary.',
      files: ['evals/files/a.yaml'],
      assertions: ['It is short.'],
    },
    { id: 1, prompt: 'Again.' },
    { id: 3, prompt: 'Read it.', files: ['../README.md'] },
  ];
  const user = world(t, {
    'notes/SKILL.md': skillText('notes', '', '# Write notes\n'),
    'notes/evals/evals.json': `\uFEFF${JSON.stringify({ skill_name: 'notes', evals })}`,
    'notes/evals/files/a.yaml': 'a: 1\n',
    'README.md': '# x\n',
  });
  const { notes } = (await user.cli(['init', '--json'])).json;
  t.strictSame(notes, [
    "eval-3 of notes/evals/evals.json was left out: ../README.md is no file in the skill's folder.",
  ]);
  const { cases } = parse(user.read('cases/evals-notes.yaml'));
  t.strictSame(
    cases.map(({ id }) => id),
    ['eval-1', 'eval-1-2', 'stays-out-of-other-work'],
  );
  const { prompt, expect, manual, fixture } = cases[0];
  t.strictSame(
    [prompt, expect, manual],
    [
      'Sum it up.\n\nInput files: evals/files/a.yaml',
      { skill: { used: 'notes' } },
      ['Does this hold? A summary.', 'Does this hold? It is short.'],
    ],
  );
  t.equal(user.read(`cases/${fixture}/evals/files/a.yaml`), 'a: 1\n');
  await provesWithNoEdit(t, user, ['--host', 'skills']);
});

t.test('a crash never becomes an expectation', async (t) => {
  const crash = "#!/usr/bin/env node\nthrow new Error('usage is broken');\n";
  const user = world(t, {
    ...manifest({ main: 'index.js', bin: { 'thing-mcp': 'cli.js' } }),
    'index.js': crash,
    'cli.js': crash,
  });
  const answer = await user.cli(['init', '--json']);
  t.strictSame(written(answer), ['proof.yaml']);
  t.match(answer.json.notes, [/the library thing/, /the command thing-mcp/, /is not checked as one/]);
  t.match(parse(user.read('proof.yaml')), { mcp_servers: undefined, require: { layers: { length: 2 } } });
});

t.test("it runs no build script, and leaves the user's files alone", async (t) => {
  const user = world(t, {
    ...manifest({ scripts: { prepack: 'touch built' } }),
    'index.js': 'exports.answer = 42;\n',
    'proof.yml': '# mine\n',
  });
  const answer = await user.cli(['init', '--json']);
  t.strictSame(written(answer), ['cases/library.yaml']);
  t.match(answer.json.notes, [/Add behavior/]);
  t.equal(user.read('proof.yml'), '# mine\n');
  t.strictSame(
    readdirSync(user.dir).filter((name) => ['built', 'proof.yaml'].includes(name)),
    [],
  );
});

t.test('a folder cases/ that holds other things stays part of the release', async (t) => {
  const user = world(t, { 'SKILL.md': skillText('project'), 'cases/court.yaml': 'plaintiff: Ada\n' });
  t.match(written(await user.cli(['init', '--json'])), ['proof.yaml', 'proof/cases/skill-project.yaml']);
  const { json } = await user.cli(['pack', '--out', '../release.tgz', '--json']);
  t.strictSame(json.left_out, ['proof.yaml', 'proof/cases/']);
});

t.test('a project that no host fits gets a config that says so', async (t) => {
  for (const files of [{}, { 'main.go': 'package main\n' }]) {
    const user = world(t, files);
    const answer = await user.cli(['init', '--agents', '--json']);
    t.strictSame(written(answer), ['proof.yaml']);
    t.match(
      answer.json,
      exact({
        notes: [/No built-in host/],
        agents: { keys: [{ name: 'worker' }, { name: 'reviewer' }] },
      }),
    );
  }
});

t.test('a link in place of the config is not written through', async (t) => {
  const user = world(t, { 'main.go': 'package main\n' });
  symlinkSync('../elsewhere.yaml', join(user.dir, 'proof.yaml'));
  await user.cli(['init']);
  t.notOk(existsSync(join(user.root, 'elsewhere.yaml')));
});
