import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { sha256 } from '../../src/core/digest.js';
import { entry, tgz } from '../support/archives.js';
import { serve } from '../support/servers.js';
import { proxyFor, verdaccio } from '../support/verdaccio.js';
import { tempFolder, world } from '../support/world.js';

const registry = await verdaccio(t);

/** A maintainer whose npm knows only loopback. With `url`, their package is published elsewhere than it installs from. */
function maintainer(t, fields, { url = registry.url, files = {} } = {}) {
  const user = world(t, {
    'package.json': { version: '1.0.0', license: 'MIT', files: ['index.js'], ...fields },
    'index.js': 'exports.a = 1;\n',
    '.npmrc': `${registry.login}${url.replace('http:', '')}:_authToken=none\n`,
    ...files,
  });
  Object.assign(user.env, {
    npm_config_registry: url,
    npm_config_cache: tempFolder(t),
    no_proxy: '127.0.0.1',
  });
  const prove = async () => t.equal((await user.cli(['run'])).code, 0, 'the run passes');
  return { ...user, prove, publish: (...args) => user.cli(['publish', '--json', ...args]) };
}

const outcome = ({ code, json }) => [code, json.status ?? json.error.code];

t.test('from a closed gate to an audit by name', async (t) => {
  const proofs = tempFolder(t);
  const site = await serve(t, ({ url }, response) => response.end(readFileSync(join(proofs, url))));
  const user = maintainer(t, {});
  const { id } = (await user.cli(['key', 'show', '--json'])).json;
  const manifest = {
    name: 'whole-way',
    version: '1.0.0',
    files: ['index.js'],
    scripts: { prepublishOnly: 'proofledger run && npx proofledger gate' },
    proofledger: { trust: [id], proof: `${site}/v{version}.tgz` },
  };
  user.write({ 'package.json': manifest });
  t.strictSame(outcome(await user.publish()), [1, 'gate-closed']);
  t.strictSame((await user.cli(['run', '--json'])).json.warnings, [], 'prepublishOnly builds nothing');
  t.strictSame(outcome(await user.publish('--dry-run')), [0, 'ready']);
  t.strictSame(outcome(await user.publish('--', '--dry-run')), [0, 'ready']);
  t.strictSame(await registry.versions('whole-way'), [], 'nothing was sent');

  const published = await user.publish();
  t.strictSame(outcome(published), [0, 'published']);
  const { dist } = (await registry.packument('whole-way')).versions['1.0.0'];
  t.equal(sha256(Buffer.from(await (await fetch(dist.tarball)).arrayBuffer())), published.json.sha256);
  t.strictSame(outcome(await user.publish()), [0, 'already-published']);
  t.match((await user.cli(['report'])).stdout, /Read back:\*\* the registry served the proved content/);
  await user.cli(['export', '--out', join(proofs, 'v1.0.0.tgz')]);

  const auditor = maintainer(t, { name: 'unrelated' });
  const audited = await auditor.cli(['audit', 'npm:whole-way@1.0.0', '--json']);
  t.hasStrict(audited.json, { ok: true, trusted: true, export: { subject_matches: true } });
  t.strictSame(
    audited.json.export.read_backs.map((seen) => seen.outcome),
    ['same'],
  );
  t.strictSame(audited.json.warnings, []);
  const replayed = await auditor.cli([
    'replay',
    'npm:whole-way@1.0.0',
    '--only',
    'package/files',
    '--isolation',
    'process',
  ]);
  t.equal(replayed.code, 0);

  user.write({ 'index.js': 'exports.a = 2;\n' });
  await user.prove();
  t.strictSame(outcome(await user.publish()), [1, 'version-taken']);

  // Someone else publishes the next version, with a key of their own and the old proof.
  const proofledger = { trust: [`SHA256:${'A'.repeat(43)}`], proof: `${site}/v1.0.0.tgz` };
  user.write({ 'package.json': { ...manifest, version: '1.0.1', proofledger } });
  await user.exec('npm', ['publish', '--ignore-scripts']);
  const taken = await auditor.cli(['audit', 'npm:whole-way@1.0.1']);
  t.equal(taken.code, 1);
  t.match(taken.stdout, /it is about other bytes than yours/);
  t.match(
    taken.stdout,
    /the trusted key differs from the previous version's: whole-way@1\.0\.0 names SHA256/,
  );
  const refused = await auditor.cli(['replay', 'npm:whole-way@1.0.1', '--json']);
  t.hasStrict(refused, { code: 1, json: { findings: [{ code: 'subject-mismatch' }] } });
});

t.test('a prerelease needs a tag, and publishConfig names the registry', async (t) => {
  const asked = [];
  const other = await proxyFor(
    t,
    registry,
    ({ method }, response) => asked.push(method) && response.writeHead(404).end('{}'),
  );
  const fields = { name: 'candidate', version: '2.0.0-rc.1', publishConfig: { registry: registry.url } };
  const user = maintainer(t, fields, { url: other });
  await user.prove();
  t.strictSame(outcome(await user.publish()), [2, 'publish-no-tag']);
  t.strictSame(await registry.versions('candidate'), []);
  t.strictSame(outcome(await user.publish('--', '--tag', 'next')), [0, 'published']);
  t.equal((await registry.packument('candidate'))['dist-tags'].next, '2.0.0-rc.1');
  t.notOk(asked.includes('PUT'));

  const unnamed = await maintainer(t, {}).cli(['audit', 'npm:candidate@2.0.0-rc.1', '--json']);
  t.strictSame(outcome(unnamed), [2, 'proof-not-named']);
});

t.test('a registry that serves other bytes is caught, and that is signed', async (t) => {
  const swapped = tgz(entry('package/package.json', { body: '{"name":"swapped","version":"1.0.0"}' }));
  const url = await proxyFor(
    t,
    registry,
    ({ url }, response) => url.endsWith('.tgz') && response.end(swapped),
  );
  const user = maintainer(t, { name: 'swapped' }, { url });
  await user.prove();
  t.strictSame(outcome(await user.publish()), [1, 'served-otherwise']);
  t.match((await user.cli(['report'])).stdout, /served OTHER content than was proved/);
});

t.test('a version that is slow to appear is read back by the next try', async (t) => {
  let isHidden = true;
  const url = await proxyFor(
    t,
    registry,
    ({ method }, response) => isHidden && method === 'GET' && response.writeHead(404).end('{}'),
  );
  const user = maintainer(t, { name: 'slow' }, { url });
  await user.prove();
  t.strictSame(outcome(await user.publish('--wait', '1')), [2, 'unconfirmed']);
  isHidden = false;
  t.hasStrict(await user.publish(), { code: 0, json: { read_back: { outcome: 'same' } } });
});

t.test('a package that was proved with a sibling waits for that sibling', async (t) => {
  const files = {
    'proof.yaml': 'with: [./helper]\n',
    'helper/package.json': { name: 'helper', version: '1.0.0' },
    'helper/index.js': '',
  };
  for (const field of ['dependencies', 'peerDependencies']) {
    const user = maintainer(t, { name: 'needy', [field]: { helper: '1.0.0' } }, { files });
    await user.prove();
    t.strictSame(outcome(await user.publish()), [1, 'sibling-unpublished'], field);
  }
  t.strictSame(await registry.versions('needy'), []);
});
