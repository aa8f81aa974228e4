import { createHash } from 'node:crypto';
import { entry, tgz } from './archives.js';
import { serve } from './servers.js';
import { tempFolder } from './world.js';

/**
 * An npm registry on loopback, with `npm` itself in it, as any working one has. `env` points npm at it.
 * `answers` maps a package's name or a tarball's to a handler that replies in the registry's place.
 */
export async function registry(t) {
  const packages = new Map();
  const tarballs = new Map();
  const answers = new Map();
  const url = await serve(t, (request, response) => {
    const name = decodeURIComponent(request.url.slice(1));
    if (answers.get(name)?.(request, response)) return;
    if (tarballs.has(name)) return response.end(tarballs.get(name));
    if (!packages.has(name)) return response.writeHead(404).end('{}');
    response.writeHead(200, { 'content-type': 'application/json', 'cache-control': 'public, max-age=300' });
    response.end(JSON.stringify(packages.get(name)));
  });

  function publish(name, fields = {}, files = { 'index.js': `module.exports = ${JSON.stringify(name)};` }) {
    const manifest = { name, version: '1.0.0', ...fields };
    const all = Object.entries({ 'package.json': JSON.stringify(manifest), ...files });
    const bytes = tgz(...all.map(([path, body]) => entry(`package/${path}`, { body })));
    const file = `${name}-${manifest.version}.tgz`;
    const integrity = `sha512-${createHash('sha512').update(bytes).digest('base64')}`;
    const { versions = {}, time = {} } = packages.get(name) ?? {};
    versions[manifest.version] = { ...manifest, dist: { tarball: `${url}/${file}`, integrity } };
    time[manifest.version] = new Date().toISOString();
    tarballs.set(file, bytes);
    packages.set(name, { name, 'dist-tags': { latest: manifest.version }, versions, time });
    return `${url}/${file}`;
  }

  publish('npm');
  const local = { npm_config_cache: tempFolder(t), no_proxy: '127.0.0.1', NO_PROXY: '127.0.0.1' };
  return { url, publish, answers, local, env: { ...local, npm_config_registry: `${url}/` } };
}
