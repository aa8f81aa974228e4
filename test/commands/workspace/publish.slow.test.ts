import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import t from 'tap';
import { serve } from '../../support/servers.js';
import { pinned, proxyFor, verdaccio } from '../../support/verdaccio.js';
import { member, namesIn, threePackages } from '../../support/workspaces.js';
import { tempFolder, world } from '../../support/world.js';

const NAMES = ['core', 'util', 'app'];

/** Each manager's command, and what its workspace has besides the members. */
const MANAGERS = {
  npm: { range: '^1.0.0' },
  pnpm: {
    version: '10.34.9',
    command: async () => `node ${await pinned('pnpm', '10.34.9')}/pnpm/bin/pnpm.cjs`,
    files: { 'pnpm-workspace.yaml': 'packages: [packages/*]\n' },
  },
  yarn: {
    version: '4.18.1',
    command: async () => `node ${await pinned('@yarnpkg/cli-dist', '4.18.1')}/@yarnpkg/cli-dist/bin/yarn.js`,
    files: { 'yarn.lock': '' },
  },
  bun: {
    version: '1.5.0',
    command: async () => {
      const name = `@oven/bun-${process.platform}-${process.arch.replace('arm64', 'aarch64')}`;
      return `${await pinned(name, '1.5.0')}/${name}/bin/bun`;
    },
  },
};

function maintainer(t, url, files) {
  const user = world(t, { ...files, '.npmrc': `${url.replace('http:', '')}:_authToken=none\n` });
  Object.assign(user.env, {
    npm_config_registry: url,
    npm_config_cache: tempFolder(t),
    no_proxy: '127.0.0.1',
  });
  return user;
}

const statuses = ({ code, json }) => [code, ...json.packages.map(({ status }) => status)];

for (const [name, { version, command, files, range = 'workspace:^' }] of Object.entries(MANAGERS)) {
  t.test(`a ${name} workspace goes from init to an audit by name`, async (t) => {
    const { url } = await verdaccio(t);
    const proofs = tempFolder(t);
    const site = await serve(t, (request, response) => response.end(readFileSync(join(proofs, request.url))));
    const packages = threePackages(range);
    const user = maintainer(t, url, { ...packages, ...files });
    const { id } = (await user.cli(['key', 'show', '--json'])).json;
    const proofledger = { trust: [id], proof: `${site}/demo-app-{version}.proof.tgz` };
    user.write(member('app', { dependencies: { '@demo/util': range }, proofledger }));
    if (command) {
      const bin = tempFolder(t, { [name]: `#!/bin/sh\nexec ${await command()} "$@"` });
      Object.assign(user.env, { PATH: bin + delimiter + user.env.PATH, HOME: tempFolder(t) });
      user.write({ 'package.json': { ...packages['package.json'], packageManager: `${name}@${version}` } });
      t.hasStrict(await user.exec(name, ['install']), { code: 0 });
    }

    t.hasStrict(await user.cli(['init']), { code: 0 });
    t.hasStrict(await user.cli(['run', '--workspaces']), { code: 0 });
    const published = await user.cli(['publish', '--workspaces', '--json']);
    t.strictSame(statuses(published), [0, 'published', 'published', 'published']);
    t.strictSame(namesIn(published.json), NAMES);
    t.hasStrict(await user.cli(['export', '--workspace', '@demo/app', '--out', proofs]), { code: 0 });
    const audited = await maintainer(t, url, {}).cli(['audit', 'npm:@demo/app', '--json']);
    t.hasStrict(audited.json, { ok: true, export: { read_backs: [{ outcome: 'same' }] } });
  });
}

t.test('a publish that is killed half-way completes on the second try', async (t) => {
  const registry = await verdaccio(t);
  let running;
  const url = await proxyFor(t, registry, ({ method, url }, response) => {
    if (method !== 'PUT' || !url.endsWith('util') || !running) return false;
    running.child.kill('SIGKILL');
    running = undefined;
    return response.writeHead(403).end('{}');
  });
  const user = maintainer(t, url, threePackages());
  const publish = () => user.cli(['publish', '--workspaces', '--json']);
  const versions = () => Promise.all(NAMES.map((name) => registry.versions(`@demo/${name}`)));

  await user.cli(['run', '--workspace', '@demo/core', '--workspace', '@demo/util']);
  t.strictSame(statuses(await publish()), [1, 'not-sent', 'not-sent', 'gate-closed']);
  t.strictSame(await versions(), [[], [], []], 'one closed gate holds back every member');

  await user.cli(['run', '--workspace', '@demo/app']);
  running = user.startCli(['publish', '--workspaces']);
  t.equal((await running.done).signal, 'SIGKILL');
  t.strictSame(await versions(), [['1.0.0'], [], []]);
  t.strictSame(statuses(await publish()), [0, 'already-published', 'published', 'published']);

  // app changes with no new version, and util gets one.
  user.write({
    ...member('app', { dependencies: { '@demo/util': '^1.0.0' } }, '// edited\n'),
    ...member('util', { version: '1.0.1', dependencies: { '@demo/core': '^1.0.0' } }),
  });
  t.hasStrict(await user.cli(['run', '--workspaces', '--changed']), { code: 0 });
  t.strictSame(statuses(await publish()), [0, 'already-published', 'published', 'unbumped']);
});
