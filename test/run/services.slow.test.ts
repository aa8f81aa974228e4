/* oxlint-disable unicorn/no-thenable -- a key of case files */
import { createServer } from 'node:net';
import { delimiter, join } from 'node:path';
import t from 'tap';
import { replay, exportRelease } from '../../src/index.js';
import { behavior, READ } from '../support/behavior.js';
import { needs } from '../support/needs.js';
import { installManagers } from '../support/package-managers.js';
import { caseFile, LEVELS, outcomes, recordOf, storedText } from '../support/releases.js';
import { family } from '../support/results.js';

t.setTimeout(600_000);

/** Counts its requests. With a second port, it answers with what the service there says. */
const MOCK = `const [port, host, upstream] = process.argv.slice(2);
let requests = 0;
const server = require('node:http').createServer(async (request, response) => {
  console.log('mock saw', request.url);
  if (request.url === '/crash') process.exit(7);
  response.end(upstream ? await (await fetch('http://localhost:' + upstream)).text() : String(++requests));
});
setTimeout(() => server.listen(port, host), 200);`;
const GET = `#!/bin/bash
exec 3<>/dev/tcp/127.0.0.1/$1
printf 'GET /%s HTTP/1.0\\r\\n\\r\\n' "$2" >&3
tail -n 1 <&3`;
const files = { 'mock.js': MOCK, get: GET };

/** Listens on a free port of this machine until `close`. */
async function holdPort() {
  const server = createServer();
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return { port: server.address().port, close: () => new Promise((resolve) => server.close(resolve)) };
}

async function freePorts() {
  const held = [await holdPort(), await holdPort()];
  for (const { close } of held) await close();
  return held.map(({ port }) => port);
}

for (const [isolation, options] of LEVELS) {
  t.test(`services run beside a case, with isolation ${isolation}`, options, async (t) => {
    const [port, second] = await freePorts();
    const api = { run: `node mock.js ${port} 127.0.0.1`, port };
    const front = {
      run: ['node', '${PROOF_WORKSPACE}/mock.js', `${second}`, '127.0.0.1', `${port}`],
      port: second,
    };
    const user = behavior(t, {
      'cases/s.yaml': caseFile({
        'keeps-state': {
          files,
          services: { api },
          run: `${READ} >/dev/null; ./get ${port} "$(cat)"`,
          stdin: 'from-stdin',
          expect: { stdout: { equals: '1' }, workspace: 'unchanged', then: `[ $(./get ${port}) = 2 ]` },
        },
        chained: { files, services: { front, api }, run: `./get ${second} | grep 1`, control: false },
        vacuous: { files, services: { api }, run: `./get ${port}` },
        'ends-early': { services: { api: { run: 'echo no config; exit 3', port } }, run: READ },
        silent: { services: { api: { run: 'sleep 60', port } }, timeout: '1s', run: READ },
        crashes: { files, services: { api }, run: `./get ${port} crash || true; sleep 2; ${READ}` },
      }),
    });
    const answer = await user.run({ isolation, jobs: 3 });
    t.strictSame(outcomes(answer), {
      's/keeps-state': 'pass',
      's/chained': 'pass',
      's/vacuous': 'vacuous',
      's/ends-early': 'fail',
      's/silent': 'fail',
      's/crashes': 'fail',
    });
    t.strictSame(
      ['ends-early', 'silent', 'crashes'].map(
        (id) => recordOf(answer, `s/${id}`).observed_evidence.findings[0].message,
      ),
      [
        'The service api ended with exit 3 before its port answered:\nno config',
        'The service api did not answer within 1s.',
        'The service api ended with exit 7 while the case ran:\nmock saw /crash',
      ],
    );
    t.equal(recordOf(answer, 's/keeps-state').environment_and_permissions.network, false);
    t.match(storedText(user.ledger), /mock saw \/from-stdin/);
  });
}

/** Its one tool answers with its own argument, the call's, a file, and what the service on 8123 says. */
const MCP_SERVER = `const { readFileSync } = require('node:fs');
require('node:readline').createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params } = JSON.parse(line);
  const send = (more) => id !== undefined && console.log(JSON.stringify({ jsonrpc: '2.0', id, ...more }));
  const info = { protocolVersion: '2024-11-05', capabilities: { tools: {} }, serverInfo: { name: 'a', version: '1' } };
  if (method === 'initialize') return send({ result: info });
  if (method === 'tools/list') return send({ result: { tools: [{ name: 'ask', inputSchema: { type: 'object' } }] } });
  if (method !== 'tools/call') return send({ error: { code: -32601, message: 'unknown' } });
  const upstream = await (await fetch('http://localhost:8123')).text();
  const text = [process.argv[2], readFileSync(params.arguments.path, 'utf8').trim(), upstream].join(' ');
  send({ result: { content: [{ type: 'text', text }] } });
});`;

t.test('an MCP server meets the setup, the services and the two folders', needs('bwrap'), async (t) => {
  const ask = { tool: 'ask', arguments: { path: '${PROOF_WORKSPACE}/state' } };
  const around = {
    files,
    setup: 'echo prepared >state',
    services: { api: { run: 'node mock.js 8123 127.0.0.1', port: 8123 } },
  };
  const user = behavior(t, {
    'server.cjs': MCP_SERVER,
    'proof.yaml': {
      mcp_servers: { own: ['node', '${PROOF_SUBJECT}/server.cjs', '${PROOF_WORKSPACE}/data'] },
    },
    'cases/s.yaml': {
      always: { response: { not_contains: 'prepared 2' } },
      ...family({
        once: { ...around, call: ask, expect: { response: { snapshot: 'once.txt' } } },
        twice: { ...around, call: [ask, { ...ask }] },
      }),
    },
  });
  const answer = await user.run({ isolation: 'bubblewrap', update: true });
  t.strictSame(outcomes(answer), { 's/once': 'pass', 's/twice': 'fail' });
  t.equal(user.read('cases/once.txt'), '<tmp>/case/work/data prepared 1\n');
  const unmet = recordOf(answer, 's/twice').observed_evidence.checks.filter(({ ok }) => !ok);
  t.strictSame(
    unmet.map(({ what }) => what),
    ['step 2 response'],
  );
});

t.test("another program on the machine's port never answers for a service", async (t) => {
  const { port, close } = await holdPort();
  t.teardown(close);
  const services = { api: { run: 'sleep 60', port } };
  const answer = await behavior(t, { 'cases/s.yaml': caseFile({ a: { services, run: READ } }) }).run();
  t.strictSame(outcomes(answer), { 's/a': 'harness' });
  t.match(answer.error.message, /the port \d+ of the service api is in use/);
});

t.test('a stranger replays setup, services, variables, snapshots and always', needs('bwrap'), async (t) => {
  const one = {
    files,
    setup: 'echo prepared >state',
    services: { api: { run: 'node mock.js 8123 127.0.0.1', port: 8123 } },
    env: { STATE: '${PROOF_WORKSPACE}/state' },
    run: `${READ}; cat "$STATE"; echo "$STATE"; ./get 8123`,
    expect: { stdout: { snapshot: 'one.txt' } },
  };
  const user = behavior(t, {
    'cases/s.yaml': { always: { stdout: { not_contains: 'oops' } }, ...family({ one }) },
    'cases/one.txt': 'First draft.\nprepared\n<tmp>/case/work/state\n1\n',
  });
  t.strictSame(outcomes(await user.run({ isolation: 'bubblewrap' })), { 's/one': 'pass' });
  await exportRelease({ cwd: user.dir, out: '../proof' });
  const { ok, claims } = await replay({ cwd: user.home, source: join(user.root, 'proof'), only: 's/one' });
  t.strictSame([ok, claims.map(({ id, same }) => [id, same])], [true, [['s/one', true]]]);
});

t.test(
  "a tool that pnpm installed runs, and brings none of the project's packages",
  needs('bwrap'),
  async (t) => {
    const pnpm = join(await installManagers(t, 'pnpm@10'), 'pnpm/bin/pnpm.cjs');
    const user = behavior(t, {
      '.gitignore': 'node_modules\n',
      'package.json': { private: true, devDependencies: { own: 'file:../own' } },
      '../own/package.json': { name: 'own', version: '1.0.0', bin: { own: 'cli.js' } },
      '../own/cli.js':
        "#!/usr/bin/env node\nconsole.log('own', require('./package.json').version, process.env.NODE_PATH);",
      '../other/own': '#!/bin/sh\necho another\n',
      'cases/s.yaml': caseFile({ a: { tools: { own: 'own --version' }, run: `own; ${READ}` } }),
    });
    const installed = await user.exec('node', [pnpm, 'install', '--offline', '--store-dir', '../store']);
    t.equal(installed.code, 0, installed.stdout.split('\n').at(-2));
    const env = { PATH: join(user.root, 'other') + delimiter + user.env.PATH };
    const { json } = await user.cli(['run', '--json', '--only', 's/a', '--isolation', 'bubblewrap'], { env });
    t.strictSame(outcomes(json), { 's/a': 'pass' });
    t.strictSame(recordOf(json, 's/a').host_and_version.validators, { own: 'own 1.0.0 undefined' });
  },
);
