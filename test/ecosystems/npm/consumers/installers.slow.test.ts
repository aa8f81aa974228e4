// The real pnpm, Yarn, Bun and Deno, on releases whose dependencies come from a private registry on loopback.
import t from 'tap';
import { needs } from '../../../support/needs.js';
import { registry } from '../../../support/registry.js';
import { caseFile, greet } from '../../../support/releases.js';
import { world } from '../../../support/world.js';

const INSTALLERS = ['pnpm', 'yarn', 'bun', 'deno'];
const flagsFor = (hosts) => hosts.flatMap((host) => ['--host', host]);

/** Runs on these hosts. `troubles` has each result that is no clean pass, as `CASE on HOST`. */
async function proveOn(user, hosts, ...flags) {
  const { code, json } = await user.cli(['run', '--json', ...flagsFor(hosts), ...flags]);
  const gists = json.records.map(
    ({ case_id_or_command, host_and_version, result, reason, observed_evidence }) => [
      `${case_id_or_command.id} on ${host_and_version.name}`,
      [result, reason ?? [], observed_evidence.findings.map((finding) => finding.code)].flat().join(' '),
    ],
  );
  return {
    code,
    records: json.records,
    troubles: Object.fromEntries(gists.filter(([, gist]) => gist !== 'pass')),
  };
}

/** A registry for the scope @corp alone, which answers only with the token. */
async function privateScope(t) {
  const { url, publish, answers } = await registry(t);
  return {
    npmrc: `@corp:registry=${url}/\n${url.slice('http:'.length)}/:_authToken=open-sesame\n`,
    answers,
    publish(name, ...rest) {
      const archive = publish(name, ...rest).slice(url.length + 1);
      const refuse = ({ headers }, response) =>
        headers.authorization !== 'Bearer open-sesame' && response.writeHead(401).end();
      answers.set(name, refuse).set(archive, refuse);
    },
  };
}

t.test(
  'a sound release passes on each, and the run exports, audits and replays',
  needs('bwrap'),
  async (t) => {
    const corp = await privateScope(t);
    corp.publish('@corp/words', {}, { 'index.js': "module.exports = 'Hello';" });
    corp.publish('@corp/peer', {}, { 'index.js': "module.exports = ',';" });
    const manifest = {
      files: ['*.js'],
      engines: { bun: '>=1' },
      dependencies: { '@corp/words': '^1', '@corp/sibling': '^2' },
      peerDependencies: { '@corp/peer': '1' },
    };
    const user = world(t, {
      ...greet(manifest, {
        'index.js':
          "exports.greet = (name) => require('@corp/words') + require('@corp/peer') + require('@corp/sibling') + name;",
      }),
      '.npmrc': corp.npmrc,
      'proof.yaml': `with: [./sibling]\nhosts: [${INSTALLERS.join()}]\n`,
      'sibling/package.json': { name: '@corp/sibling', version: '2.0.0' },
      'sibling/index.js': "module.exports = ' ';",
      'cases/greeting.yaml': caseFile({
        library: {
          files: { 'use.mjs': "import { greet } from 'greet';\nconsole.log(greet(typeof Bun));" },
          run: 'node use.mjs',
          expect: { stdout: { matches: '^Hello, (undefined|object)' } },
        },
        'no-name': { kind: 'negative', run: 'greet', expect: { exit: 2, stderr: { matches: '^usage:' } } },
        'on-deno': {
          hosts: ['deno'],
          run: `deno eval "console.log((await import('greet')).greet('Ada'))"`,
          expect: { stdout: { equals: 'Hello, Ada' } },
        },
      }),
    });

    const { code, records, troubles } = await proveOn(user, []);
    t.strictSame(
      { code, troubles: Object.keys(troubles).filter((key) => !key.endsWith('tree')) },
      { code: 0, troubles: [] },
    );
    const ranOn = (id) =>
      Object.fromEntries(
        records
          .filter((record) => record.case_id_or_command.id === id)
          .map(({ host_and_version: host }) => [host.name, host.runtime.name]),
      );
    t.strictSame(ranOn('host/entries'), { pnpm: 'node', yarn: 'node', bun: 'bun', deno: 'deno' });
    t.strictSame(
      ranOn('greeting/library'),
      { pnpm: 'node', yarn: 'node', bun: 'bun', deno: 'node' },
      'only Bun is promised',
    );
    t.strictSame(ranOn('greeting/on-deno'), { deno: 'deno' }, 'a case that starts the runtime itself');
    const onBun = records.find(
      (record) =>
        record.case_id_or_command.id === 'greeting/library' && record.host_and_version.name === 'bun',
    );
    t.match(JSON.stringify(onBun.observed_evidence), 'Hello, object', 'Bun really ran it');

    t.equal((await user.cli(['export', '--out', '../out'])).code, 0);
    t.hasStrict((await user.cli(['audit', '../out', '--json'])).json, { intact: true, supported: true });
    const { json: replayed } = await user.cli(['replay', '../out', '--json', '--only', 'greeting/library']);
    t.strictSame(
      replayed.claims.map(({ host, same }) => `${host} ${same}`).sort(),
      INSTALLERS.map((host) => `${host} true`).sort(),
    );
  },
);

t.test('each host finds the faults that are its own', async (t) => {
  const corp = await privateScope(t);
  corp.publish('@corp/inner');
  corp.publish('@corp/outer', { dependencies: { '@corp/inner': '1' } });
  const exports = {
    '.': './index.js',
    './fast': { bun: './src/absent.ts', default: './index.js' },
    './picky': './picky.js',
  };
  const user = world(t, {
    ...greet(
      { exports, dependencies: { '@corp/outer': '1' }, files: ['*.js'] },
      {
        'index.js': 'exports.greet = String;',
        'picky.js': "if (typeof Deno === 'object') null.limit;",
        'cli.js': "#!/usr/bin/env node\nconsole.log(require('@corp/inner'));",
      },
    ),
    '.npmrc': corp.npmrc,
  });
  const { code, troubles } = await proveOn(user, INSTALLERS, '--only', 'host/entries', '--only', 'host/bins');
  t.equal(code, 1);
  t.strictSame(troubles, {
    'host/bins on yarn': 'fail load-missing-package',
    'host/entries on bun': 'fail load-missing-file',
    'host/entries on deno': 'pass runtime-limit',
  });
});

t.test('a fault that Node has too is no limit of the runtime, and is told once', async (t) => {
  const user = world(t, greet({ bin: undefined }, { 'index.js': "require('./absent.js');" }));
  const { code, stdout } = await user.cli([
    'run',
    '--only',
    'host/entries',
    ...flagsFor(['npm', ...INSTALLERS]),
  ]);
  t.equal(code, 1);
  t.match(
    stdout.replaceAll(/\s+/g, ' '),
    /FAIL host\/entries npm [\d.]+, pnpm [\d.]+, yarn [\d.]+, bun [\d.]+, deno [\d.]+ error load-missing-file/,
  );
  t.equal(stdout.split('load-missing-file').length, 2);
});

t.test('a command that crashes on a runtime which it promises fails there', async (t) => {
  const crash =
    '#!/usr/bin/env node\nif (process.versions.bun || process.versions.deno) null.crash;\nconsole.log("ok");';
  const user = world(t, greet({ engines: { node: '>=18', bun: '>=1', deno: '>=2' } }, { 'cli.js': crash }));
  t.strictSame((await proveOn(user, ['bun', 'deno'], '--only', 'host/bins')).troubles, {
    'host/bins on bun': 'fail load-throws',
    'host/bins on deno': 'fail load-throws',
  });
});

t.test('install scripts run only once approved, and the need for them is a warning', async (t) => {
  const user = world(
    t,
    greet(
      // Bun trusts this name by default.
      { name: 'bcrypt', bin: undefined, scripts: { postinstall: 'node build.js' } },
      {
        'build.js': "require('fs').writeFileSync(__dirname + '/built.js', '');",
        'index.js': "require(__dirname + '/built.js');",
      },
    ),
  );
  t.strictSame(
    (await proveOn(user, INSTALLERS, '--only', 'host/entries')).troubles,
    Object.fromEntries(INSTALLERS.map((host) => [`host/entries on ${host}`, 'pass needs-install-script'])),
  );
});

t.test('a failed install is put down to the release, the installer or the registry', async (t) => {
  const corp = await privateScope(t);
  const user = world(t, { '.npmrc': corp.npmrc });
  async function installing(host, dependencies) {
    user.write(greet({ dependencies }));
    const { records, troubles } = await proveOn(user, [host], '--only', 'host/lifecycle');
    return [troubles[`host/lifecycle on ${host}`], records[0].observed_evidence.findings[0]?.transient];
  }
  t.strictSame(await installing('bun', { '@corp/unpublished': '1' }), ['fail install-failed', true]);

  corp.answers.set('@corp/down', (_, response) => response.writeHead(503).end());
  t.strictSame(await installing('pnpm', { '@corp/down': '1' }), ['partial harness', undefined]);

  // pnpm refuses a dependency's dependency that is a URL.
  const { publish } = await registry(t);
  corp.publish('@corp/exotic', { dependencies: { plain: publish('plain') } });
  t.strictSame(await installing('pnpm', { '@corp/exotic': '1' }), ['fail install-failed-on-host', undefined]);
});

t.test("a runtime's own files are compared with the previous release's", async (t) => {
  const release = (version, names) =>
    greet(
      { version, bin: undefined, files: ['*.js'], exports: { bun: './bun.js', default: './index.js' } },
      { 'bun.js': names.map((name) => `exports.${name} = () => {};`).join('\n') },
    );
  const before = Object.entries(release('1.0.0', ['greet', 'wave'])).map(([path, text]) => [
    `../before/${path}`,
    text,
  ]);
  const user = world(t, { ...release('1.0.1', ['greet']), ...Object.fromEntries(before) });
  const { troubles } = await proveOn(
    user,
    ['npm', 'bun', 'deno'],
    '--only',
    'host/previous',
    '--previous',
    '../before',
  );
  t.strictSame(troubles, { 'host/previous on bun': 'fail break-export' });
});
