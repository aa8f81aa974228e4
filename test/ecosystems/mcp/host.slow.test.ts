import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import t from 'tap';
import { PRODUCT_ROOT } from '../../../src/core/product.js';
import { SET_UP_CASE } from '../../../src/run/workspace/host.js';
import { mcpHost } from '../../../src/ecosystems/mcp/host/host.js';
import { MCP_WORDING } from '../../../src/ecosystems/mcp/host/wording.js';
import { openSandbox } from '../../../src/run/sandbox/table.js';
import { family, prove } from '../../support/results.js';
import { checkCoverage, treeOf } from '../../support/trees.js';
import { tempFolder, world } from '../../support/world.js';

const SERVER = readFileSync(join(PRODUCT_ROOT, 'test/fixtures/mcp/server.js'), 'utf8');
const PACKAGE = {
  'package.json': { name: 'tiny-mcp', version: '1.0.0', type: 'module', bin: { tiny: 'server.js' } },
  'server.js': SERVER,
};
const seen = [];
const byText = (a, b) => a.localeCompare(b);

async function proveOnMcp(user, ...flags) {
  const run = await prove(user, ['--host', 'mcp', ...flags]);
  const findings = Object.values(run.results).flatMap(({ observed_evidence }) => observed_evidence.findings);
  seen.push(...findings.map(({ code }) => code));
  return run;
}

function callCases(rows) {
  return {
    'cases/a.yaml': family(Object.fromEntries(rows.map(([id, call, more]) => [id, { call, ...more }]))),
  };
}

t.test('each faulty server is named, and a healthy one beside them is not', async (t) => {
  const servers = (...faults) => Object.fromEntries(faults.map((fault) => [fault, ['tiny', fault]]));
  const failing = async (mcp_servers) => {
    const user = world(t, { ...PACKAGE, 'proof.yaml': { mcp_servers } });
    const { code, results } = await proveOnMcp(user, '--only', 'host/lifecycle');
    t.equal(code, 1);
    const { findings } = results['host/lifecycle'].observed_evidence;
    return findings.map(({ code, message }) => `${/"(\w+)"/.exec(message)[1]} ${code}`).toSorted(byText);
  };
  const atOnce = await failing({
    ...servers('healthy', 'banner', 'logger', 'crash', 'guard', 'unlucky'),
    typo: ['tinny'],
  });
  t.strictSame(atOnce, [
    'banner mcp-stdout-noise',
    'crash mcp-server-died',
    'guard mcp-never-served',
    'logger mcp-stdout-noise',
    'typo mcp-command-missing',
    'unlucky mcp-server-died',
  ]);
  // A case stops at its first failing step, and either step may see these, so each has a run of its own.
  t.strictSame(await failing(servers('brief')), ['brief mcp-server-died']);
  t.strictSame(await failing(servers('late')), ['late mcp-stdout-noise']);
});

t.test('a server that never answers is stopped', async (t) => {
  const scratch = tempFolder(t);
  const sandbox = await openSandbox({ isolation: 'process', scratch, hidden: [], commands: [] });
  const context = { subject: treeOf(t, { 'server.mjs': SERVER }), fixtures: {}, sandbox, scratch };
  const host = mcpHost(context, { name: 'mcp', mcp_servers: { mute: ['node', 'server.mjs', 'mute'] } });
  const workspace = await host.open({ ...SET_UP_CASE, timeout_ms: 500 }, 'subject');
  await workspace.perform({ type: 'host', action: 'install' });
  const { findings } = await workspace.perform({ type: 'host', action: 'list' });
  await workspace.close();
  t.hasStrict(findings, [{ code: 'mcp-server-silent' }]);
  seen.push(findings[0].code);
});

const refused = { expect: { is_error: true } };
const write = { tool: 'write', arguments: { words: 'hi' } };
const CALLS = [
  [
    'writes',
    write,
    {
      env: { SUFFIX: '!' },
      expect: {
        response: { equals: 'wrote hi!' },
        files: { 'out.txt': { equals: 'hi' } },
        workspace: { only: ['out.txt'] },
        // oxlint-disable-next-line unicorn/no-thenable
        then: 'grep hi out.txt',
      },
    },
    'pass',
  ],
  ['refuses', { tool: 'refuse' }, refused, 'pass'],
  ['refusal-is-no-success', { tool: 'refuse' }, {}, 'fail'],
  ['success-is-no-refusal', write, refused, 'fail'],
  ['changes-the-workspace', write, { expect: { workspace: 'unchanged' } }, 'fail'],
  ['protocol-error', { tool: 'reject' }, refused, 'fail mcp-protocol-error'],
  ['invalid-result', { tool: 'garble' }, {}, 'fail mcp-protocol-error'],
  ['dies', { tool: 'die' }, refused, 'fail mcp-server-died'],
  ['mistyped', { tool: 'refuze' }, refused, 'fail mcp-tool-missing'],
  ['chatters', { tool: 'chatter' }, {}, 'fail mcp-stdout-noise'],
  ['hangs', { tool: 'hang' }, { ...refused, timeout: '2s' }, 'fail'],
  ['floods', { tool: 'flood' }, {}, 'partial harness'],
  ['unknown-server', { server: 'other', tool: 'refuse' }, {}, 'partial harness'],
];

for (const isolation of ['auto', 'process']) {
  t.test(`calls, with isolation ${isolation}`, async (t) => {
    const user = world(t, { ...PACKAGE, ...callCases(CALLS) });
    const { results, gists } = await proveOnMcp(user, '--layer', 'behavior', '--isolation', isolation);
    for (const [id, , , want] of CALLS) t.equal(gists[`a/${id as string}`], want, id);
    t.equal(results['a/refuses'].observed_evidence.control, 'failed');
    t.hasStrict(results['a/hangs'].observed_evidence.checks, [{ observed: 'timed out' }]);
  });
}

t.test("a plugin's servers run from the released bytes", async (t) => {
  const user = world(t, {
    '.claude-plugin/plugin.json': { name: 'a' },
    '.mcp.json': {
      own: { command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/server.mjs'], env: { SUFFIX: '${UNSET:-?}' } },
      far: { type: 'http', url: 'https://example.invalid/mcp' },
      other: { command: 'npx', args: ['-y', 'another-package'] },
    },
    '.codex-plugin/plugin.json': {
      mcpServers: { own: { command: 'node', args: ['./server.mjs'], cwd: '.' } },
    },
    'server.mjs': SERVER,
    ...callCases([
      ['writes', write, { files: { 'server.mjs': 'broken' }, expect: { response: { equals: 'wrote hi?' } } }],
    ]),
  });
  const { results, gists } = await proveOnMcp(user);
  t.strictSame(
    ['host/lifecycle', 'host/absent', 'a/writes'].map((id) => gists[id]),
    ['pass', 'pass', 'pass'],
  );
  t.match(results['host/lifecycle'].untested_boundary.join('\n'), /"far"[^]*"other"/);
  t.ok(results['host/lifecycle'].evidence.tools, 'the tool list is kept');
});

t.test('a server that wants a key is not shown, and has not failed', async (t) => {
  const own = { command: 'npx', args: ['-y', 'tiny-mcp@latest', 'keyed'], env: { KEY: '${API_KEY}' } };
  const user = world(t, {
    ...PACKAGE,
    '.mcp.json': { mcpServers: { own } },
    ...callCases([['with-key', write, { env: { API_KEY: 'test' } }]]),
  });
  const { gists } = await proveOnMcp(user);
  t.strictSame(
    ['host/lifecycle', 'a/with-key'].map((id) => gists[id]),
    ['partial not-shown', 'pass'],
  );
});

t.test('a server that asks for a variable is told how to get one', async (t) => {
  const user = world(t, { ...PACKAGE, 'proof.yaml': { mcp_servers: { own: ['tiny', 'asking'] } } });
  const { gists, results } = await proveOnMcp(user, '--only', 'host/lifecycle');
  t.equal(gists['host/lifecycle'], 'partial not-shown');
  user.write({ 'proof.yaml': results['host/lifecycle'].observed_evidence.next.split('`')[1] });
  const advised = await proveOnMcp(user, '--layer', 'host');
  t.strictSame(advised.gists, { 'host/lifecycle': 'pass', 'host/absent': 'pass' });
});

t.test('a server with no `initialize` is met in the newer way', async (t) => {
  const example = (name) => readFileSync(join(PRODUCT_ROOT, 'examples/mcp-server', name), 'utf8');
  const user = world(t, {
    'package.json': example('package.json'),
    'server.js': example('server.js').replace(
      'return server;\n})',
      "return server;\n}, { legacy: 'reject' })",
    ),
  });
  const { results, gists } = await proveOnMcp(user, '--only', 'host/lifecycle');
  t.equal(gists['host/lifecycle'], 'pass');
  t.match(JSON.stringify(results['host/lifecycle'].observed_evidence.checks), /protocol 2026/);
});

const FULL = {
  'package.json': {
    name: 'full',
    version: '1.0.0',
    type: 'module',
    keywords: ['mcp'],
    bin: { full: 'server.js' },
  },
  'server.js': readFileSync(join(PRODUCT_ROOT, 'test/fixtures/mcp/full-server.js'), 'utf8'),
};
const listed = ({ observed_evidence }) =>
  observed_evidence.checks.find(({ what }) => what === 'list')?.observed;

t.test('the lifecycle holds a server to all that it advertises', async (t) => {
  const faults = ['contract', 'no-prompts', 'new-crashes', 'old-crashes', 'no-ping', 'ping-crashes'];
  const mcp_servers = Object.fromEntries(faults.map((fault) => [fault, ['full', fault]]));
  const { results } = await proveOnMcp(
    world(t, { ...FULL, 'proof.yaml': { mcp_servers } }),
    '--only',
    'host/lifecycle',
  );
  const gist = ({ code, severity, message }) =>
    [/"([\w-]+)"/.exec(message)[1], severity, code, /\S+ in protocol [\d-]+/.exec(message) ?? []]
      .flat()
      .join(' ');
  t.strictSame(results['host/lifecycle'].observed_evidence.findings.map(gist).toSorted(byText), [
    'contract error mcp-schema-invalid',
    'contract error mcp-tool-duplicate',
    'contract error mcp-tool-name-invalid',
    'new-crashes error mcp-server-died tools/list in protocol 2026-07-28',
    'no-ping warning mcp-ping-unanswered',
    'no-prompts error mcp-protocol-error prompts/list in protocol 2025-11-25',
    'old-crashes error mcp-server-died tools/list in protocol 2025-03-26',
    'ping-crashes error mcp-server-died ping in protocol 2025-11-25',
  ]);
});

t.test('with no config', async (t) => {
  async function detected(script, manifest = {}) {
    const files = { 'package.json': { ...FULL['package.json'], ...manifest }, 'server.js': script };
    const user = world(t, files);
    const { code, json } = await user.cli(['run', '--json', '--only', 'host/lifecycle']);
    const record = json.records.find(({ host_and_version }) => host_and_version.name === 'mcp');
    const codes = record.observed_evidence.findings.map((finding) => finding.code);
    seen.push(...codes);
    const advice = /`(mcp_servers: .*)`/.exec(record.untested_boundary.join('\n'))?.[1];
    return { user, record, gist: [code, record.result, ...codes].join(' '), advice };
  }
  const startingWith = (line) => FULL['server.js'].replace('\n', `\n${line}\n`);

  const healthy = await detected(FULL['server.js']);
  t.hasStrict(healthy, { gist: '0 pass', advice: undefined });
  t.equal(
    listed(healthy.record),
    'full lists 3 tools (count, sum, reject), 1 resource, 1 prompt in protocol 2024-11-05, 2025-03-26, 2025-06-18, 2025-11-25, 2026-07-28',
  );
  t.hasStrict(await detected(startingWith("process.stdout.write('v1');")), {
    gist: '1 fail mcp-stdout-noise',
  });
  t.hasStrict(await detected(startingWith("console.log('v1');")), { gist: '1 fail mcp-stdout-noise' });
  t.hasStrict(await detected(startingWith("import 'undeclared';")), { gist: '1 fail mcp-server-died' });
  t.hasStrict(await detected(startingWith('process.tool();')), { gist: '1 fail mcp-server-died' });
  const reading = (file) =>
    detected(startingWith(`(await import('node:fs')).readFileSync(new URL('${file}', import.meta.url));`));
  t.hasStrict(await reading('data/words.txt'), { gist: '1 fail mcp-server-died' });
  t.hasStrict(await reading('credentials.json'), { gist: '0 pass' });

  const other = await detected("#!/usr/bin/env node\nconsole.log('usage: full FILE');\n");
  t.hasStrict(other, { gist: '0 pass', advice: 'mcp_servers: { full: [full] }' });
  t.equal(listed(other.record), undefined, 'nothing is said to have been listed');
  t.equal(
    (await proveOnMcp(other.user, '--only', 'host/lifecycle')).code,
    1,
    'a host that is named must serve',
  );

  const keyed = await detected(
    startingWith("if (!process.env.FULL_KEY) throw new Error('FULL_KEY is required');"),
    {
      mcpName: 'com.example/full',
    },
  );
  t.hasStrict(keyed, {
    gist: '0 pass mcp-server-untested',
    advice: 'mcp_servers: { full: [env, FULL_KEY=test, full] }',
  });
});

const count = (n) => ({ tool: 'count', expect: { response: { equals: String(n) } } });
const sum = { tool: 'sum', arguments: { a: 1, b: 2 } };
const error = (code, more) => ({ expect: { error: { code, ...more } } });
const SESSIONS = [
  [
    'keeps-its-state',
    [
      count(1),
      count(2),
      { resource: 'full://count', expect: { response: { equals: '2' } } },
      { prompt: 'greet', arguments: { name: 7 }, expect: { response: { equals: 'Greet 7.' } } },
      { resource: 'full://nothing', ...error(-32002) },
      { ...sum, expect: { structured: { total: 3 } } },
    ],
    { expect: { workspace: 'unchanged' } },
    'pass',
  ],
  ['a-later-step-is-wrong', [count(1), count(1)], {}, 'fail'],
  ['a-step-gets-an-error', [{ resource: 'full://nothing' }, count(1)], {}, 'fail mcp-protocol-error'],
  ['structured-by-matcher', sum, { expect: { structured: { json: { total: 3 } } } }, 'pass'],
  ['structured-differs', sum, { expect: { structured: { total: 4 } } }, 'fail'],
  ['structured-is-absent', { tool: 'count' }, { expect: { structured: { not_contains: 'x' } } }, 'fail'],
  ['error', { tool: 'reject' }, error(-32602, { message: { contains: 'bad' } }), 'pass'],
  ['another-error', { tool: 'reject' }, error(-32603), 'fail'],
  ['no-error', sum, error(-32602), 'fail'],
  ['the-client-s-own-error', { tool: 'sum' }, error(-32602), 'fail mcp-protocol-error'],
];

t.test('sessions', async (t) => {
  const { results, gists } = await proveOnMcp(
    world(t, { ...FULL, ...callCases(SESSIONS) }),
    '--layer',
    'behavior',
  );
  for (const [id, , , want] of SESSIONS) t.equal(gists[`a/${id as string}`], want, id);
  const failed = results['a/a-later-step-is-wrong'].observed_evidence.checks.filter(({ ok }) => !ok);
  t.strictSame(
    failed.map(({ what }) => what),
    ['step 2 response'],
  );
});

for (const isolation of ['auto', 'process']) {
  t.test(`over HTTP, with isolation ${isolation}`, async (t) => {
    const other = createServer();
    await once(other.listen(0, '127.0.0.1'), 'listening');
    const { port } = other.address() as AddressInfo;
    const api = { run: ['full', 'http', String(port)], url: `http://127.0.0.1:${port}/mcp` };
    const rows = [SESSIONS[0], ['dies', { tool: 'count', arguments: { die: true } }, {}]];
    const user = world(t, { ...FULL, ...callCases(rows), 'proof.yaml': { mcp_servers: { api } } });
    if (isolation === 'process') {
      const { gists } = await proveOnMcp(user, '--only', 'a/dies', '--isolation', isolation);
      t.strictSame(
        gists,
        { 'a/dies': 'partial harness' },
        'another program on the port is not taken for the server',
      );
    }
    await once(other.close(), 'close');
    const { gists } = await proveOnMcp(
      user,
      '--layer',
      'host',
      '--layer',
      'behavior',
      '--isolation',
      isolation,
    );
    t.hasStrict(gists, {
      'host/lifecycle': 'pass',
      'host/absent': 'pass',
      'a/keeps-its-state': 'pass',
      'a/dies': 'fail mcp-server-died',
    });
  });
}

t.test('codes', async (t) => checkCoverage(t, MCP_WORDING, 'mcp.md', seen));
