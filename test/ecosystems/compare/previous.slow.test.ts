import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { NODE_SHEBANG, npmPackage } from '../../support/packages.js';
import { registry } from '../../support/registry.js';
import { skillText } from '../../support/trees.js';
import { tempFolder, world, writeFiles } from '../../support/world.js';

t.setTimeout(900_000);

const COMPARE = ['run', '--json', '--only', '*/previous'];
const A = { 'index.js': 'exports.a = () => 1;' };
const A_AND_B = { 'index.js': 'exports.a = () => 1; exports.b = () => 2;' };

/** Each finding's code and line of code. A warning's code ends in `?`. */
function breaksIn({ records }) {
  return records
    .flatMap(({ observed_evidence }) => observed_evidence.findings)
    .map(
      ({ code, severity, message }) =>
        `${code}${severity === 'error' ? '' : '?'} ${message.split('\n').at(-1).trim()}`,
    );
}

/** A user of a registry of their own, with nothing that turns the comparison off. */
async function publisher(t, files) {
  const server = await registry(t);
  const user = world(t, files);
  Object.assign(user.env, server.env, { PROOFLEDGER_PREVIOUS: '', PROOFLEDGER_CACHE: tempFolder(t) });
  return { ...user, ...server, env: user.env };
}

t.test('a patch that breaks its users, from the run to a replay', async (t) => {
  const user = await publisher(
    t,
    npmPackage(
      { version: '1.0.1', engines: { node: '>=18' } },
      {
        'index.js': 'exports.a = () => 1; exports.c = 3;',
        'fp.js': 'exports.default = () => 1;',
        'esm.js': 'export const x = 1;',
        '.npmignore': 'proof.yaml',
      },
    ),
  );
  user.publish('demo', { version: '0.9.0' }, A);
  user.publish(
    'demo',
    { bin: { demo: 'cli.js' }, engines: { node: '>=16' } },
    {
      'index.js': 'exports.a = () => 1; exports.b = () => 2; exports._hidden = 1;',
      'fp.js': 'module.exports = () => 1;',
      'esm.js': 'exports.x = 1;',
      'never-loaded.js': 'throw new Error("broken");',
      'cli.js': NODE_SHEBANG,
      'demo.css': '',
      'README.md': "Load 'demo/fp' or 'demo/esm'.",
    },
  );
  user.publish('demo', { version: '1.0.1-rc.1' }, A);
  user.publish('demo', { version: '2.0.0' }, A);

  const run = await user.cli(['run', '--json']);
  t.equal(run.code, 1);
  const records = run.json.records.filter(({ comparison }) => comparison);
  t.strictSame(breaksIn({ records }).sort(), [
    'break-command npx --no demo',
    'break-engines npm install --engine-strict demo  # on node 16.0.0',
    `break-entry node --no-experimental-require-module -e "require('demo/esm')"`,
    "break-entry? require.resolve('demo/never-loaded')",
    "break-export import { b } from 'demo'",
    "break-export? import { _hidden } from 'demo'",
    "break-file import 'demo/demo.css'",
    "break-shape require('demo/fp')()",
  ]);
  const { previous, added } = run.json.comparison;
  t.equal(previous.version, '1.0.0');
  t.ok(added.includes('the export `c` of demo'));

  const offline = { env: { npm_config_offline: 'true', npm_config_cache: tempFolder(t) } };
  const gate = await user.cli(['gate', '--json', '--previous', 'npm:demo@1.0.0'], offline);
  t.strictSame(
    gate.json.claims.filter(({ blocks }) => blocks).map(({ id, status }) => `${id} ${status}`),
    ['package/previous failed', 'host/previous failed'],
  );

  user.write({ 'proof.yaml': 'waive: [{ case: "*/previous", reason: Nobody used these. }]' });
  const out = join(user.root, 'evidence');
  t.equal(
    (await user.cli(['export', '--json', '--out', out], offline)).json.supported,
    true,
    'a waiver covers a break',
  );
  t.match(
    user.read(join(out, 'EVIDENCE.md')),
    /## What changed\n\nCompared with demo@1\.0\.0\.\n\n### Breaking changes\n[^#]*\n- The command `demo` is gone\n/,
  );
  t.match(user.read(join(out, 'index.html')), '<li>The command <code>demo</code> is gone</li>');
  t.equal((await user.cli(['audit', out, '--json'])).json.export.comparison.previous.digest, previous.digest);

  const replay = await user.cli(
    ['replay', out, '--json', '--only', '*/previous', '--isolation', 'process'],
    offline,
  );
  t.strictSame(
    replay.json.claims.map(({ replayed, same }) => [...replayed, same]),
    [
      ['fail', true],
      ['fail', true],
    ],
  );

  const archive = join(out, 'previous', `${previous.digest}.tgz`);
  writeFileSync(archive, 'other bytes');
  t.equal((await user.cli(['audit', out, '--json'])).json.findings[0].code, 'export-file-edited');
  rmSync(user.env.PROOFLEDGER_CACHE, { recursive: true });
  rmSync(out, { recursive: true });
  await user.cli(['export', '--out', out]);
  t.ok(existsSync(archive), 'on another machine the archive is fetched again');
});

t.test('a version that is not bumped fails nothing, unless these are the published bytes', async (t) => {
  const user = await publisher(t, npmPackage({ version: '1.1.0' }, A));
  user.publish('demo', {}, A_AND_B);
  user.publish('demo', { version: '1.1.0' }, A_AND_B);
  const summary =
    'Compared with demo@1.1.0. The version has not been bumped yet. These changes need a new major version, 2.0.0.';
  for (const version of ['1.1.0', '0.0.0-development']) {
    user.write(npmPackage({ version }, A));
    const { code, json } = await user.cli(COMPARE);
    t.strictSame([code, json.comparison.summary], [0, summary], version);
  }
  user.publish('demo', { version: '1.1.1' }, A);
  user.write({ 'package.json': '{"name":"demo","version":"1.1.1"}' });
  t.strictSame(breaksIn((await user.cli(COMPARE)).json), ["break-export import { b } from 'demo'"]);
});

t.test('a fix may withdraw what the breaking release added, and nothing else', async (t) => {
  const user = await publisher(t, npmPackage({ version: '1.0.2' }, { 'index.js': 'exports.b = () => 2;' }));
  user.publish('demo', {}, A_AND_B);
  user.publish('demo', { version: '1.0.1' }, { 'index.js': 'exports.a = () => 1; exports.c = () => 2;' });
  t.strictSame(breaksIn((await user.cli(COMPARE)).json), [
    "break-export import { a } from 'demo'",
    "break-export? import { c } from 'demo'",
  ]);
});

t.test('with no previous release to be had', async (t) => {
  const user = await publisher(t, npmPackage({ version: '1.0.1' }, A));
  const reason = async (...args) => {
    const { code, json } = await user.cli(['run', '--json', '--only', 'package', ...args]);
    return `${code} ${json.error?.code ?? json.comparison.summary.replace('Nothing was compared with a previous release: ', '')}`;
  };
  t.equal(await reason(), '0 there is no earlier version in the registry.');
  t.equal(await reason('--previous', 'npm:demo@1.0.0'), '2 harness');
  user.publish('demo', { author: 'Somebody Else' }, A_AND_B);
  t.match(await reason(), /^0 demo@1\.0\.0 in the registry seems to be another project/);

  user.env.npm_config_cache = tempFolder(t);
  user.answers.set('demo', () => true);
  t.match(await reason(), /^0 the registry did not answer for demo/);
  t.match(
    (await user.cli(['gate'])).stdout,
    'Nothing was compared with a previous release: the registry did not answer',
  );
});

t.test('a previous release that does not install is no failure', async (t) => {
  const user = await publisher(t, npmPackage({ version: '1.0.1' }, A));
  user.publish('demo', { dependencies: { 'never-published': '1.0.0' } }, A_AND_B);
  const { code, json } = await user.cli(COMPARE);
  t.strictSame(
    [code, json.comparison.summary],
    [0, 'Compared with demo@1.0.0. On npm nothing was compared: it does not install.'],
  );
});

t.test('a version of Node is dropped only if the dependencies allowed it too', async (t) => {
  const needs = { dependencies: { dep: '1' }, optionalDependencies: { extra: '1' } };
  const engines = { node: '>=18', npm: '>=8' };
  const user = await publisher(t, npmPackage({ version: '1.0.1', ...needs, engines }, A));
  user.publish('dep', { engines: { node: '>=14', npm: '>=8' } });
  user.publish('extra', { engines: { node: '>=18' } });
  user.publish('demo', { ...needs, engines: { node: '>=12', npm: '>=6' } }, A);
  t.strictSame(breaksIn((await user.cli(COMPARE)).json), [
    'break-engines npm install --engine-strict demo  # on node 14.0.0',
    'break-engines? npm install --engine-strict demo  # on npm 6.0.0',
  ]);
});

t.test('a new need for an install script', async (t) => {
  const scripts = { postinstall: `node -e "fs.writeFileSync('built.js', '')"` };
  const user = world(
    t,
    npmPackage({ version: '1.0.1', scripts }, { 'index.js': `require('./built.js'); ${A['index.js']}` }),
  );
  writeFiles(join(user.root, 'old'), npmPackage({}, A));
  t.strictSame(breaksIn((await user.cli([...COMPARE, '--previous', '../old'])).json), [
    'break-install-script? pnpm add --strict-dep-builds demo',
    'break-install-script npm install --ignore-scripts demo  # then load it, or start its command',
  ]);
});

t.test('a tree is compared with its highest lower tag, with its servers running', async (t) => {
  const server = (
    tools,
  ) => `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, method, params } = JSON.parse(line);
    const result = method === 'initialize'
      ? { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'db', version: '1' } }
      : { tools: ${JSON.stringify(tools)}.map((name) => ({ name, inputSchema: { type: 'object' } })) };
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });`;
  const manifest = (version) => ({ '.claude-plugin/plugin.json': { name: 'kit', version } });
  const user = world(t, {
    ...manifest('1.0.0'),
    '.mcp.json': { mcpServers: { db: { command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/db.js'] } } },
    'db.js': server(['read', 'write']),
    'skills/notes/SKILL.md': skillText('notes'),
  });
  user.git('init', '--quiet');
  user.git('add', '.');
  user.git('commit', '--quiet', '-m', 'First');
  user.git('tag', '-a', '-m', 'First', 'v1.0.0');
  user.git('tag', 'other-tool@1.0.5');
  user.write({ ...manifest('1.1.0'), 'db.js': server(['read']) });
  rmSync(join(user.dir, 'skills'), { recursive: true });
  const { code, json } = await user.cli([...COMPARE, '--previous', 'auto']);
  t.strictSame([code, json.comparison.previous.version], [1, '1.0.0']);
  t.strictSame(breaksIn(json), ['break-plugin /kit:notes', 'break-mcp client.callTool({ name: "write" })']);
});
