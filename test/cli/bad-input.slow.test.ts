import { readFileSync, rmSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import t from 'tap';
import { LIMITS } from '../../src/core/limits.js';
import { walkFiles } from '../../src/core/walk.js';
import { entry, link, tgz } from '../support/archives.js';
import { exact } from '../support/exact.js';
import { family, prove } from '../support/results.js';
import { world } from '../support/world.js';

const SMALL_HEAP = { env: { NODE_OPTIONS: '--max-old-space-size=256' } };
const STACK_TRACE = /^\s+at |node:internal/m;
const MIB = 2 ** 20;

/** A file of zeros, as a run of gzip members. It is a thousandth of the size. */
function zeros(path, mebibytes) {
  const members = Array(mebibytes / 8).fill(gzipSync(Buffer.alloc(8 * MIB)));
  return Buffer.concat([gzipSync(entry(path, { size: mebibytes * MIB })), ...members]);
}

const folders = gzipSync(Buffer.concat(Array(1000).fill(entry('p/', { type: 'Directory' }))));
const laughs = Array.from({ length: 30 }, (_, n) => `x-${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`);
const packageOf = (body) => tgz(entry('package/package.json', { body }));
const expecting = (stdout) => family({ a: { run: 'true', expect: { stdout } } });

const REFUSED = [
  ['in.tgz', 'a bomb', zeros('p/a', 5120), /limit of 4 GiB/],
  ['in.tgz', 'too many entries', Buffer.concat(Array(201).fill(folders)), /200000 entries/],
  ['in.tgz', 'deep folders', tgz(entry(`p/${'d/'.repeat(65)}a`)), /limit of 64/],
  ['in.tgz', 'half a download', tgz(entry('p/a', { body: 'text' })).subarray(0, 50), /not a readable/],
  ['in.tgz', 'an error page', '<html>Not found</html>', /not a readable/],
  ['in.tgz', 'a path that escapes', tgz(entry('p/../../a')), /escapes/],
  ['in.tgz', 'a write through a link', tgz(link('p/l', '..'), entry('p/l/a')), /through the link/],
  [
    'in.tgz',
    'a deep manifest',
    packageOf(`{"exports":${'['.repeat(9999)}${']'.repeat(9999)}}`),
    /package.json .* 64/,
  ],
  ['in.tgz', 'a huge manifest', packageOf(`{}${' '.repeat(LIMITS.inputFileBytes)}`), /package.json .* 4 MiB/],
  ['proof.yaml', 'a huge config', '#'.repeat(LIMITS.inputFileBytes + 1), /limit of 4 MiB/],
  ['proof.yaml', 'deep nesting', `x-a: ${'['.repeat(MIB)}`, /limit of 64/],
  ['proof.yaml', 'aliases that multiply', `x-0: &a0 x\n${laughs.join('\n')}`, /aliases/],
  ['proof.yaml', 'endless values', `x-a: [${'1,'.repeat(MIB)}]`, /limit of 600000/],
  ['proof.yaml', 'a fault on every line', '- a: b: c\n'.repeat(45_000), /:1: /],
  ['proof.yaml', 'a binary file', gzipSync('pack: tree'), /not UTF-8/],
  ['proof.yaml', 'a broken pattern', 'package: { private_patterns: ["("] }', /:1: .*does not compile/],
  ['cases/a.yaml', 'a broken pattern', expecting({ matches: '[a' }), /:\d+: .*does not compile/],
  ['cases/a.yaml', 'a broken schema', expecting({ schema: { type: 'text' } }), /:\d+: .*does not compile/],
  ['package.json', 'a broken manifest', '{\n"name": "a",\n}', /:3: not a valid manifest/],
];

t.test('bad input is refused by name, and the ledger stays as it was', async (t) => {
  const user = world(t, { 'a.txt': 'a' });
  t.equal((await user.cli(['run'])).code, 0);
  const ledger = () =>
    [...walkFiles(user.ledger)].map((path) => [path, readFileSync(join(user.ledger, path), 'utf8')]);
  const before = ledger();
  const refused = async (path, title, cause) => {
    const { code, stderr } = await user.cli(['run', path.endsWith('.tgz') ? path : '.'], SMALL_HEAP);
    t.match({ code, stderr }, { code: 2, stderr: cause }, `${path}: ${title}`);
    t.ok(stderr.includes(path) && !STACK_TRACE.test(stderr) && stderr.length < 1000, 'in a few plain words', {
      stderr,
    });
    rmSync(join(user.dir, path));
  };
  for (const [path, title, content, cause] of REFUSED) {
    user.write({ [path]: content });
    await refused(path, title, cause);
  }
  for (const path of ['cases/a.yaml', 'package.json', 'disk.img']) {
    user.write({ [path]: '' });
    truncateSync(join(user.dir, path), LIMITS.unpackedBytes + 1);
    await refused(path, 'past every limit', /limit of 4 [MG]iB/);
  }
  t.strictSame(ledger(), before);
});

t.test('a release with very much to find is read in bounded memory', async (t) => {
  const address = ['postgres://app', 'Zx81kQ0pLm3vB7@db.corp-one.net\n'].join(':');
  const user = world(t, { 'list.md': '- a\n'.repeat(MIB), 'dump.txt': address.repeat(400_000) });
  const { gists, results } = await prove(user, [], SMALL_HEAP);
  t.match(results['package/links'].untested_boundary.join('\n'), /too large to parse: list.md/);
  t.match(gists['package/secrets'], /^fail secret-url-password/);
});

const unseen = (run, expect) => ({ layer: 'package', run, expect, timeout: '10m' });
const ZEROS = (bytes) => `head -c ${bytes} /dev/zero`;
const MIDDLE = `${ZEROS(9 * MIB)}; echo needle; ${ZEROS(9 * MIB)}`;

t.test('an output of 2 GB is survived, and what was not seen never passes', async (t) => {
  const user = world(t, {
    'a.txt': 'a',
    'cases/a.yaml': family({
      floods: unseen(ZEROS(2e9), {}),
      absent: unseen(MIDDLE, { stdout: { not_contains: 'needle' } }),
      present: unseen(MIDDLE, { stdout: { contains: 'needle' } }),
      stderr: unseen(`(${MIDDLE}) >&2`, { stderr: { max_lines: 9 } }),
      file: unseen(`(${MIDDLE}) > big`, { files: { big: { not_contains: 'needle' } } }),
      refuted: unseen(`echo needle; ${MIDDLE}`, { stdout: { not_contains: 'needle' } }),
    }),
  });
  const { gists, results } = await prove(user, ['--only', 'a/*'], SMALL_HEAP);
  const truncated = 'partial truncated';
  t.strictSame(gists, {
    'a/floods': 'pass',
    'a/absent': truncated,
    'a/present': truncated,
    'a/stderr': truncated,
    'a/file': truncated,
    'a/refuted': 'fail',
  });
  t.match(results['a/floods'].observed_evidence.output, [{ bytes: 2e9 }]);
  const sizes = [...walkFiles(user.ledger)].map((path) => statSync(join(user.ledger, path)).size);
  t.ok(Math.max(...sizes) < 2 * MIB, 'nothing is stored whole');
  t.equal((await user.cli(['audit'], SMALL_HEAP)).code, 0);
});

t.test('a pattern that never ends is stopped, and the run goes on', async (t) => {
  const [text, pattern] = [`${'a'.repeat(60)}!`, '^(a+)+$'];
  const user = world(t, {
    'a.txt': text,
    'proof.yaml': { package: { private_patterns: [pattern] } },
    'cases/a.yaml': family({
      matcher: unseen('cat a.txt', { stdout: { matches: pattern } }),
      schema: unseen(`echo '"${text}"'`, { stdout: { schema: { type: 'string', pattern } } }),
      plain: unseen('cat a.txt', { stdout: { matches: '!$' } }),
    }),
  });
  const { code, gists, results } = await prove(user, [], SMALL_HEAP);
  t.equal(code, 2);
  t.equal(gists['a/plain'], 'pass');
  for (const id of ['package/privacy', 'a/matcher', 'a/schema']) {
    t.match(
      results[id],
      { result: exact('partial'), observed_evidence: { detail: /did not finish in 2s/ } },
      id,
    );
  }
});
