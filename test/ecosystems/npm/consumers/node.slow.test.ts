// Other versions of Node. `.ci/run` installs conda-forge's builds of 22 and 24.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import t from 'tap';
import { sha256 } from '../../../../src/core/digest.js';
import { needs } from '../../../support/needs.js';
import { caseFile, greet } from '../../../support/releases.js';
import { serve } from '../../../support/servers.js';
import { tempFolder, world } from '../../../support/world.js';

const prefixOf = (major) =>
  join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), `proofledger-ci/node-${major}`);
const needsNodes = () =>
  process.env.CI || [22, 24].every((major) => existsSync(prefixOf(major)))
    ? {}
    : { skip: 'needs the Nodes that .ci/run installs' };
const versionOf = (major) =>
  execFileSync(join(prefixOf(major), 'bin/node'), ['-p', 'process.versions.node'], {
    encoding: 'utf8',
  }).trim();

function link(target, path) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}

t.test('one machine meets require.node, and a fault of one Node shuts the gate', needsNodes(), async (t) => {
  const own = Number.parseInt(process.versions.node, 10);
  const lines = [22, 24].filter((major) => major !== own);
  const nvm = tempFolder(t);
  link(prefixOf(24), join(nvm, `versions/node/v${versionOf(24)}`));
  const user = world(t, {
    ...greet({ files: ['*.js'] }),
    'proof.yaml': `hosts: [npm, { name: node, version: 22, path: ${prefixOf(22)} }]\nrequire: { node: [${own}, ${lines.join()}] }\n`,
    'cases/node.yaml': caseFile({
      says: { run: 'greet "$(node --version)"', expect: { stdout: { contains: 'Hello, v' } } },
      'no-name': { kind: 'negative', run: 'greet', expect: { exit: 2 } },
    }),
  });
  const cli = (...args) => user.cli(args, { env: { NVM_DIR: nvm } });
  const { json: first } = await cli('run', '--json');
  const said = first.records.find(
    (record) => record.case_id_or_command.id === 'node/says' && record.host_and_version.name === 'node',
  );
  t.hasStrict(said.host_and_version, {
    version: versionOf(22),
    node: versionOf(22),
    runtime: { name: 'node', version: versionOf(22) },
  });
  t.match(JSON.stringify(said.observed_evidence), `Hello, v${versionOf(22)}`);

  if (own !== 24) {
    const shut = await cli('gate');
    t.equal(shut.code, 1);
    t.match(shut.stdout, '`proofledger run --host node@24`');
  }
  t.equal((await cli('run', '--host', 'node@24', '--layer', 'host', '--layer', 'behavior')).code, 0);
  t.equal((await cli('gate')).code, 0);
  t.equal((await cli('export', '--out', '../out')).code, 0);
  t.hasStrict((await cli('audit', '../out', '--json')).json, { intact: true, supported: true });

  user.write({ 'index.js': "if (process.version.startsWith('v24')) null.gone;" });
  await cli('run', '--host', 'node@24', '--only', 'host/entries');
  const { claims } = (await cli('gate', '--json')).json;
  t.strictSame(
    claims.filter(({ status }) => status === 'failed').map(({ id, host, node }) => [id, host, node]),
    [['host/entries', 'npm', 24]],
  );
});

t.test('a Node that is not there is downloaded once, if its checksum holds', needsNodes(), async (t) => {
  const version = versionOf(24);
  const name = `node-v${version}-${process.platform}-${process.arch}`;
  // The archive holds a script that starts the real Node, which needs the libraries beside it.
  const folder = tempFolder(t, { [`${name}/bin/node`]: `#!/bin/sh\nexec ${prefixOf(24)}/bin/node "$@"\n` });
  execFileSync('tar', ['-czf', 'node.tgz', name], { cwd: folder });
  const archive = readFileSync(join(folder, 'node.tgz'));
  const files = {
    '/index.json': JSON.stringify([
      { version: 'v25.0.0' },
      { version: `v${version}` },
      { version: 'v24.0.0' },
    ]),
    [`/v${version}/SHASUMS256.txt`]: `${sha256('other')}  ${name}.tar.gz\n`,
    [`/v${version}/${name}.tar.gz`]: archive,
  };
  const asked = [];
  const mirror = await serve(t, ({ url }, response) => {
    asked.push(url);
    response.writeHead(url in files ? 200 : 404).end(files[url]);
  });
  const user = world(t, greet());
  const env = { NODEJS_ORG_MIRROR: mirror, PROOFLEDGER_CACHE: tempFolder(t), HOME: tempFolder(t) };
  const flags = ['--json', '--host', 'node@24', '--only', 'host/entries', '--isolation', 'process'];
  const run = async () => (await user.cli(['run', ...flags], { env })).json.records[0];
  if (process.version.startsWith('v24'))
    return t.equal((await run()).result, 'pass', 'the running Node serves');

  t.match(await run(), {
    reason: /^harness$/,
    observed_evidence: { detail: 'does not match its published checksum' },
  });
  files[`/v${version}/SHASUMS256.txt`] = `${sha256(archive)}  ${name}.tar.gz\n`;
  t.hasStrict(await run(), { result: 'pass', host_and_version: { version } });
  asked.length = 0;
  t.hasStrict(await run(), { result: 'pass' });
  t.strictSame(asked, []);
});

t.test("a custom host's install gets the network only when it asks", needs('bwrap'), async (t) => {
  const address = await serve(t, (_, response) => response.end('served'));
  const fetching = `node -e 'fetch("${address}").then((answer) => answer.text()).then(console.log)'`;
  const host = {
    name: 'pnpm',
    install: `${fetching} > "$PROOF_PREFIX/got"`,
    invoke: `grep served "$PROOF_PREFIX/got" && ! ${fetching}`,
  };
  const user = world(t, { 'notes.txt': 'A tree.\n' });
  async function lifecycleWith(more) {
    user.write({ 'proof.yaml': { hosts: [{ ...host, ...more }] } });
    const [record] = (
      await user.cli(['run', '--json', '--only', 'host/lifecycle', '--isolation', 'bubblewrap'])
    ).json.records;
    return [record.result, record.environment_and_permissions.network];
  }
  t.strictSame(await lifecycleWith({}), ['partial', false]);
  t.strictSame(await lifecycleWith({ network: true }), ['pass', true]);
});
