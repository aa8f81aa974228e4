import { once } from 'node:events';
import { existsSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import t from 'tap';
import { ProofError } from '../../src/core/errors.js';
import { LIMITS } from '../../src/core/limits.js';
import { ECOSYSTEMS } from '../../src/ecosystems/table.js';
import { download } from '../../src/subject/download.js';
import { loadSubject } from '../../src/subject/load.js';
import { parseSpec } from '../../src/subject/spec.js';
import { entry, link, tar, tgz } from '../support/archives.js';
import { exact } from '../support/exact.js';
import { tempFolder } from '../support/world.js';

function load(t, bytes) {
  const cwd = tempFolder(t, { 'in.tgz': bytes });
  return loadSubject('in.tgz', {
    ecosystems: ECOSYSTEMS,
    cwd,
    scratch: join(cwd, 'scratch'),
    scripts: false,
    ownFiles: [],
  });
}

t.test('hostile and broken archives are refused by name', async (t) => {
  const outside = tempFolder(t);
  const good = tgz(entry('p/a', { body: 'text'.repeat(1000) }));
  const refusals = [
    [tgz(entry('p/../../x')), /escapes/],
    [tgz(entry('p/..\\..\\x')), /escapes/],
    [tgz(entry(join(outside, 'x'))), /escapes/],
    [tgz(link('p/l', outside), entry('p/l/x')), /written through the link "l"/],
    [tgz(link('p/l', join(outside, 'x')), entry('p/l', { body: 'x' })), /twice/],
    [tgz(entry('p/l/x'), link('p/l', outside)), /also a folder/],
    [tgz(link('p', outside), entry('p/x')), /not inside a root folder/],
    [tgz(entry('p/a'), entry('p/b', { type: 'Link', linkpath: 'p/a' })), /hard link/],
    [tgz(entry('p/a', { type: 'CharacterDevice' })), /CharacterDevice/],
    [tgz(entry('p/a', { type: 'FIFO' })), /FIFO/],
    [tgz(entry('p/a', { type: 'SparseFile' })), /SparseFile/],
    [tgz(entry('p/a', { body: '1' }), entry('p/./a', { body: '2' })), /twice/],
    [tgz(entry('p/a'), entry('q/a')), /one root folder/],
    [tgz(entry(`p/${'d/'.repeat(65)}a`)), /deeper than the limit/],
    [tgz(entry('p/a', { size: LIMITS.unpackedBytes + 1 })), /limit of 4 GiB/],
    [
      tgz(...Array(1001).fill(Buffer.concat(Array(200).fill(entry('p/', { type: 'Directory' }))))),
      /200000 entries/,
    ],
    [good.subarray(0, -4), /not a readable/],
    [good.subarray(0, 40), /not a readable/],
    [gzipSync(entry('p/a', { size: 5000 })), /not a readable/],
    [gzipSync(good), /compressed twice/],
    [entry('p/a'), /cut short/],
    [tgz(), /not a readable/],
    [Buffer.alloc(0), /not a readable/],
    [Buffer.from('<html>'.repeat(200)), /not a readable/],
  ];
  for (const [bytes, why] of refusals) {
    const message = new RegExp(`^in\\.tgz .*${why.source}`);
    await t.rejects(load(t, bytes), { name: exact('ProofError'), message }, why.source);
  }
  t.notOk(existsSync(join(outside, 'x')), 'nothing was written outside');
});

t.test('odd but harmless archives are read', async (t) => {
  const file = entry('p/a', { body: 'a', mode: 0o4700 });
  const plain = await load(t, tgz(file, link('p/l', '../out')));
  const odd = await load(t, tar(entry('./', { type: 'Directory' }), link('./p//l', '../out'), file, file));
  t.equal(odd.release.digest, plain.release.digest);
  t.equal(statSync(join(odd.dir, 'a')).mode & 0o7777, 0o755);
  t.equal(readlinkSync(join(odd.dir, 'l')), '../out');
});

t.test('an archive says what it is', async (t) => {
  const kinds = [
    ['package/package.json', '{"name":"a","version":"1.0.0","private":true}', ['a', '1.0.0', true]],
    ['package/package.json', '{broken', ['package', null, true]],
    ['node/package.json', '{"name":"@types/a","version":"1.0.0"}', ['@types/a', '1.0.0', true]],
    ['repo/package.json', '{"name":"a","private":true}', ['a', null, false]],
    ['repo/.claude-plugin/plugin.json', '{"name":"b","version":"2.0.0"}', ['b', '2.0.0', false]],
    [
      'repo/Cargo.toml',
      '[lib]\nname = "no"\n[package]\nname = "c"\nversion = "3.0.0"',
      ['c', '3.0.0', false],
    ],
    ['my-tool-1.2.0/Makefile', '', ['my-tool', '1.2.0', false]],
  ];
  for (const [path, body, wanted] of kinds) {
    const { release, isNpmPackage } = await load(t, tgz(entry(path, { body })));
    t.strictSame([release.name, release.version, isNpmPackage], wanted, path);
  }
});

t.test('a download is whole, or an error', async (t) => {
  const server = createServer(({ url }, response) => {
    if (url === '/ok') return response.end('bytes');
    if (url === '/absent') return response.writeHead(404).end();
    response.writeHead(200, { 'content-length': url === '/huge' ? LIMITS.downloadBytes + 1 : 99 });
    response.write('part', () => url === '/cut' && response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => server.close().closeAllConnections());
  const out = join(tempFolder(t), 'out');
  const get = (path) => download(`http://127.0.0.1:${server.address().port}${path}`, out);
  await get('/ok');
  t.equal(readFileSync(out, 'utf8'), 'bytes');
  await t.rejects(get('/absent'), { code: exact('download-failed') });
  await t.rejects(get('/huge'), { code: exact('download-too-large') });
  await t.rejects(get('/cut'), { code: exact('harness') });
});

t.test('specs', async (t) => {
  t.strictSame(parseSpec('npm:@a/b', '/'), { kind: 'registry', name: '@a/b', version: 'latest' });
  t.strictSame(parseSpec('git+file:///a b', '/'), { kind: 'git', url: 'file:///a b', ref: 'HEAD' });
  t.strictSame(parseSpec('é x.tgz', '/in'), { kind: 'path', path: '/in/é x.tgz' });
  const wrong = [
    '',
    'npm:',
    'npm:a@',
    'npm:-a',
    'npm:a@file:.',
    'npm:a@b.tgz',
    'npm:a/b',
    'git+ext::x',
    'git+file:///a#-b',
  ];
  for (const spec of wrong) t.throws(() => parseSpec(spec, '/'), { code: exact('subject-invalid') }, spec);
  t.throws(() => parseSpec('https://me:word@example.invalid/a', '/'), { message: /"https:\/\/example/ });

  const word = fc.stringMatching(/^[a-z][a-z\d-]{0,8}$/);
  const roundTrip = fc.property(word, word, fc.nat(), (scope, name, major) => {
    const version = `${major}.0.0-${name}`;
    const npm = parseSpec(`npm:@${scope}/${name}@${version}`, '/');
    const git = parseSpec(`git+ssh://git@example.invalid/${name}#${scope}/${version}`, '/');
    return npm.name === `@${scope}/${name}` && npm.version === version && git.ref === `${scope}/${version}`;
  });
  const tail = fc.string({ unit: fc.constantFrom(...'a1@/#:.- \n\0é'.split('')) });
  const neverAnOption = fc.property(fc.constantFrom('', 'npm:', 'git+', 'git+ssh://'), tail, (head, rest) => {
    try {
      return Object.values(parseSpec(head + rest, '/')).every(
        (part) => /^[^-]/.test(part) && !part.includes('\0'),
      );
    } catch (error) {
      return error instanceof ProofError;
    }
  });
  for (const property of [roundTrip, neverAnOption])
    t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 2000 }));
});
