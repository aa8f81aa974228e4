import { once } from 'node:events';
import { request } from 'node:http';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { installPinned } from '../../src/ecosystems/npm/host/pinned.js';
import { serve } from './servers.js';
import { start, tempFolder } from './world.js';

/** The node_modules of a pinned package, from the product's cache. */
export const pinned = (name, version) => installPinned({ projectDir: '/', note: () => {} }, name, version);

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  server.close();
  return port;
}

/** A real registry on loopback, with no uplink. `login` is the line of an .npmrc that lets npm publish there. */
export async function verdaccio(t) {
  const program = join(await pinned('verdaccio', '6.8.0'), 'verdaccio/bin/verdaccio');
  const address = `127.0.0.1:${await freePort()}`;
  const config = {
    storage: './storage',
    packages: { '**': { access: '$all', publish: '$all' } },
    web: { enable: false },
    log: { type: 'stdout', level: 'error' },
  };
  const dir = tempFolder(t, { 'config.json': config });
  const args = [program, '--config', join(dir, 'config.json'), '--listen', address];
  const { child, output } = start(process.execPath, args, { cwd: dir, env: { HOME: dir } });
  t.teardown(() => child.kill());
  const url = `http://${address}/`;
  while (!(await fetch(`${url}-/ping`).catch(() => undefined))) {
    if (child.exitCode !== null) throw new Error(output.stdout + output.stderr);
    await sleep(200);
  }
  const packument = async (name) => (await fetch(url + name)).json();
  return {
    url,
    login: `//${address}/:_authToken=none\n`,
    packument,
    versions: async (name) => Object.keys((await packument(name)).versions ?? {}),
  };
}

/** A server in front of the registry. `intercept` returns true for a request that it answered itself. */
export async function proxyFor(t, registry, intercept) {
  const url = await serve(t, (incoming, response) => {
    if (intercept(incoming, response)) return;
    const { method, headers } = incoming;
    const onward = request(new URL(incoming.url, registry.url), { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(onward);
  });
  return `${url}/`;
}
