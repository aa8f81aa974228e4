import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { delimiter, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import t from 'tap';
import { needs } from '../support/needs.js';
import { tempFolder, world } from '../support/world.js';

const LOCAL = { no_proxy: '127.0.0.1', NO_PROXY: '127.0.0.1' };

async function listen(t, server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => server.close().closeAllConnections());
  return `127.0.0.1:${server.address().port}`;
}

async function pack(user, spec, env) {
  return (await user.cli(['pack', spec, '--out', '../out.tgz', '--json'], { env: { ...LOCAL, ...env } }))
    .json;
}

t.test('a release from a registry', async (t) => {
  const author = world(t, { 'package.json': { name: '@a/b', version: '1.0.0' } });
  const { subject, out } = await pack(author, '.');
  let needsLogin = false;
  const server = createServer(({ url, headers }, response) => {
    if (needsLogin && !headers.authorization) return response.writeHead(404).end('{}');
    if (url === '/b.tgz') return response.end(readFileSync(out));
    const versions = {
      '1.0.0': { name: '@a/b', version: '1.0.0', dist: { tarball: `http://${address}/b.tgz` } },
    };
    response.end(JSON.stringify({ name: '@a/b', 'dist-tags': { latest: '1.0.0' }, versions }));
  });
  const address = await listen(t, server);
  const user = world(t, { '.npmrc': `//${address}/:_authToken=test` });
  const env = { npm_config_registry: `http://${address}/`, npm_config_cache: tempFolder(t) };

  t.strictSame(
    (await pack(user, 'npm:@a/b', env)).subject,
    { ...subject, source: 'registry' },
    'keeps its address out',
  );
  t.hasStrict(await pack(user, 'npm:@a/b@2.0.0', env), { error: { code: 'subject-not-found' } });

  // The real npm, but for a default registry that is this test's own.
  const npm = execFileSync('sh', ['-c', 'command -v npm'], { encoding: 'utf8' }).trim();
  const bin = tempFolder(t, {
    npm: `#!/bin/sh
[ "$1" = config ] || exec '${npm}' "$@" --registry=http://${address}/
'${npm}' "$@" | sed 's|^; registry = "[^"]*"|; registry = "http://${address}/"|'`,
  });
  const asDefault = { ...env, PATH: `${bin}${delimiter}${process.env.PATH}` };
  t.equal((await pack(user, 'npm:@a/b@^1', asDefault)).subject.source, 'npm:@a/b@1.0.0');
  needsLogin = true;
  t.equal(
    (await pack(user, 'npm:@a/b@1.0.0', asDefault)).subject.source,
    'registry',
    'what needs a login is not public',
  );

  server.removeAllListeners('request').on('request', (request) => request.destroy());
  t.hasStrict(await pack(user, 'npm:other@1.0.0', env), { error: { code: 'harness' } });
});

t.test('a commit from git', needs('git', 'openssl'), async (t) => {
  const author = world(t, {
    'a.txt': 'first\n',
    'cases/f.yaml': 'cases: [{id: a, kind: positive, untested: x, run: x}]',
  });
  author.git('init');
  author.git('add', '.');
  author.git('commit', '-m', 'first');
  author.git('tag', '-a', 'v1', '-m', 'v1');
  const { subject } = await pack(author, '.');
  const marker = join(author.root, 'built');
  author.write({
    'package.json': {
      name: 'a',
      version: '2.0.0',
      files: ['a.txt'],
      scripts: { prepare: `touch '${marker}'` },
    },
  });
  author.git('add', '.');
  author.git('commit', '-m', 'second');

  const user = world(t);
  const local = `git+file://${author.dir}`;
  for (const ref of ['v1', subject.commit, subject.commit.slice(0, 8)]) {
    t.strictSame(
      (await pack(user, `${local}#${ref}`)).subject,
      { ...subject, source: 'git' },
      'is the same as its folder',
    );
  }
  t.hasStrict(await pack(user, local), {
    subject: { version: '2.0.0' },
    warnings: [{ code: 'pack-unbuilt' }],
  });
  t.notOk(existsSync(marker), "a fetched repository's scripts do not run");
  for (const ref of ['v9', 'abcdef0'])
    t.hasStrict(await pack(user, `${local}#${ref}`), { error: { code: 'subject-not-found' } });
  t.hasStrict(await pack(user, `${local}-absent`), { error: { code: 'harness' } });

  const request =
    'req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  await user.exec('openssl', request.split(' '));
  const server = createSecureServer(
    { key: user.read('key'), cert: user.read('cert') },
    async (request, response) => {
      if (request.url.startsWith('/private') && !request.headers.authorization) {
        return response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
      }
      const advertising = request.method === 'GET';
      const child = spawn('git', [
        'upload-pack',
        '--stateless-rpc',
        ...(advertising ? ['--advertise-refs'] : []),
        author.dir,
      ]);
      request.pipe(child.stdin.on('error', () => {}));
      response.setHeader(
        'content-type',
        `application/x-git-upload-pack-${advertising ? 'advertisement' : 'result'}`,
      );
      if (advertising) response.write('001e# service=git-upload-pack\n0000');
      response.end(await buffer(child.stdout));
    },
  );
  const address = await listen(t, server);
  user.write({ '.netrc': 'machine 127.0.0.1 login test password test\n' });
  const env = { GIT_SSL_CAINFO: join(user.dir, 'cert'), HOME: user.dir };
  const sourceOf = async (url) => (await pack(user, `git+https://${url}#v1`, env)).subject.source;
  t.equal(await sourceOf(`${address}/open.git`), `git+https://${address}/open.git#v1`);
  t.equal(await sourceOf(`${address}/private.git`), 'git');
  t.equal(await sourceOf(`test:test@${address}/open.git`), 'git');
});
