// Each leak here gave a false pass with nothing but a fresh home folder.
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { exact } from '../../support/exact.js';
import { needs } from '../../support/needs.js';
import {
  caseFile,
  claimOf,
  greet,
  LEVELS,
  notes,
  outcomes,
  recordOf,
  storedText,
} from '../../support/releases.js';
import { world, writeFiles } from '../../support/world.js';

const READ = 'test -f "$PROOF_SUBJECT/notes.txt"';

function isRunning(marker) {
  return readdirSync('/proc').some((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8') === `sleep\0${marker}\0`;
    } catch {
      return false;
    }
  });
}

async function until(holds) {
  for (let tries = 0; tries < 1200 && !holds(); tries++) await sleep(50);
  return holds();
}

const onLinux = (options) => (process.platform === 'linux' ? options : { skip: 'needs /proc' });

for (const [level, options] of LEVELS) {
  const run = ['run', '--isolation', level, '--json'];

  t.test(`${level}: nothing of the machine stands in for the release`, options, async (t) => {
    const cases = caseFile({
      undeclared: { run: 'greet Ada' },
      'old-command': { run: 'wave' },
      preloaded: { run: `node -e "require('greet'); leaked()"` },
      variables: { run: `node -e "require('greet')"; env | grep -iE 'planted|^npm_(package|lifecycle)'` },
      'git-config': { run: `node -e "require('greet')"; git config planted.key` },
      'npm-config': { run: `node -e "require('greet')"; npm config get init-license | grep planted` },
    });
    const cli = "#!/usr/bin/env node\nrequire(['left', 'pad'].join('-'));\nconsole.log('hi');\n";
    const manifest = { bin: { greet: 'cli.js', wave: 'unshipped.js' } };
    const {
      root,
      cli: proofledger,
      env,
    } = world(t, greet(manifest, { 'cli.js': cli, 'cases/leak.yaml': cases }));
    writeFiles(root, {
      'node_modules/left-pad/index.js': '',
      'node_modules/.bin/wave': '#!/bin/sh\n',
      'package.json': { name: 'parent' },
      '.npmrc': 'init-license=planted\n',
      'preload.cjs': 'globalThis.leaked = () => {};\n',
      'xdg/git/config': '[planted]\nkey = yes\n',
      'tmp/.keep': '',
    });
    const planted = {
      TMPDIR: join(root, 'tmp'),
      NODE_PATH: join(root, 'node_modules'),
      NODE_OPTIONS: `-r ${join(root, 'preload.cjs')}`,
      PATH: `${join(root, 'node_modules/.bin')}:${env.PATH}`,
      GIT_CONFIG_GLOBAL: join(root, 'xdg/git/config'),
      XDG_CONFIG_HOME: join(root, 'xdg'),
      npm_config_init_license: 'planted',
      npm_lifecycle_event: 'test',
    };
    const { json } = await proofledger([...run, '--only', 'leak/*', '--only', 'host/lifecycle'], {
      env: planted,
    });
    t.strictSame(new Set(Object.values(outcomes(json))), new Set(['fail']));
    t.equal(json.records.length, 7);
    t.match(recordOf(json, 'leak/old-command').observed_evidence.checks, [{ observed: /^127/ }]);
    t.equal(json.records[0].environment_and_permissions.isolation, level);
    t.equal(/not confined/.test(json.records[0].untested_boundary.join()), level === 'process');
  });

  t.test(`${level}: an install script runs, whatever the user's npm says`, options, async (t) => {
    const { cli } = world(
      t,
      greet({ scripts: { postinstall: 'exit 7' } }, { '.npmrc': 'ignore-scripts=true\n' }),
    );
    const { code, json } = await cli([...run, '--only', 'host/lifecycle'], {
      env: { npm_config_ignore_scripts: 'true' },
    });
    t.equal(code, 1);
    t.hasStrict(json.records[0].observed_evidence.findings, [{ code: 'install-script-failed' }]);
  });

  t.test(`${level}: no case affects another`, options, async (t) => {
    const cases = caseFile({
      vandal: {
        run: `echo x > ~/mark; echo x > mark; echo 'throw 1' >> "$(node -p "require.resolve('greet')")" || true; greet Ada || true`,
        control: false,
      },
      later: { run: 'test ! -e ~/mark && test ! -e mark && greet Ada' },
    });
    const { cli } = world(t, greet({}, { 'cases/c.yaml': cases }));
    const { json } = await cli([...run, '--layer', 'behavior', '--jobs', '1']);
    t.strictSame(outcomes(json), { 'c/vandal': 'pass', 'c/later': 'pass' });
  });

  t.test(`${level}: a timeout fails, and ends grandchildren too`, onLinux(options), async (t) => {
    const marker = `600.${process.pid}1`;
    const cases = caseFile({
      slow: { run: `(setsid sleep ${marker} &); sh -c 'sleep ${marker}'`, timeout: '1s' },
    });
    const { json } = await world(t, notes({ 'cases/c.yaml': cases })).cli([...run, '--layer', 'behavior']);
    t.match(json.records, [
      { result: exact('fail'), observed_evidence: { checks: [{ observed: exact('timed out') }] } },
    ]);
    t.ok(await until(() => !isRunning(marker)));
  });

  t.test(
    `${level}: Ctrl-C ends every child, cleans up, and leaves an interrupted run`,
    onLinux(options),
    async (t) => {
      const marker = `600.${process.pid}2`;
      const { root, cli, startCli } = world(
        t,
        notes({ 'cases/c.yaml': caseFile({ slow: { run: `sleep ${marker}`, timeout: '5m' } }) }),
      );
      const tmp = join(root, 'tmp');
      mkdirSync(tmp);
      const { child, done } = startCli([...run, '--jobs', '1'], { env: { TMPDIR: tmp } });
      t.ok(await until(() => isRunning(marker)));
      child.kill('SIGINT');
      const { code, json } = await done;
      t.equal(code, 130);
      t.equal(json.error.code, 'interrupted');
      t.ok(await until(() => !isRunning(marker)));
      t.strictSame(readdirSync(tmp), []);

      const gate = (await cli(['gate', '--json'])).json;
      t.match(claimOf(gate, 'c/slow'), { status: exact('unverified'), reason: /^interrupted/ });
      t.hasStrict(claimOf(gate, 'package/files'), { status: 'verified' }, 'what had finished is kept');
      t.equal(gate.interrupted.length, 1);
    },
  );

  t.test(`${level}: a passed secret and this machine's paths are in no stored byte`, options, async (t) => {
    const secret = 'correct-horse-battery-staple';
    const cases = caseFile({
      tells: {
        run: `${READ}; echo "$TOKEN"; printf %s "$TOKEN" | base64 >&2; echo "$TOKEN" > out; pwd; echo "$PROOF_SUBJECT"`,
        pass_env: ['TOKEN'],
        expect: { stdout: { contains: secret }, files: { out: { equals: 'something else' } } },
      },
    });
    const { cli, ledger, root } = world(t, notes({ 'cases/c.yaml': cases }));
    const { json, stdout } = await cli([...run, '--layer', 'behavior'], { env: { TOKEN: secret } });
    t.match(
      json.records[0].observed_evidence.checks,
      [{ ok: true }, { ok: true }, { ok: false }],
      'the raw output is matched',
    );
    t.ok(json.records[0].environment_and_permissions.env.includes('TOKEN'));
    const stored = storedText(ledger);
    t.match(stored, '<tmp>/case/work');
    for (const leak of [secret, Buffer.from(secret).toString('base64'), root, '/proofledger-'])
      t.notMatch(stored, leak);
    t.notMatch(stdout, secret);
  });
}

t.test('under bubblewrap a case sees no key, project, ledger or network', needs('bwrap'), async (t) => {
  const server = createServer((socket) => socket.on('error', () => {}).end()).listen(0, '127.0.0.1');
  t.teardown(() => server.close());
  await new Promise((resolve) => server.once('listening', resolve));
  const connect = `${READ}; exec 3<> /dev/tcp/127.0.0.1/${server.address().port}`;
  const { dir, home, ledger, cli, write } = world(t, notes());
  const sees = (path) => ({ run: `${READ}; test -e '${path}'` });
  const cases = {
    key: sees(home),
    project: sees(dir),
    ledger: sees(ledger),
    variable: { run: `${READ}; test -n "$PROOFLEDGER_KEY$PROOFLEDGER_HOME"` },
    network: { run: connect },
    'writes-subject': { run: 'echo x >> "$PROOF_SUBJECT/notes.txt"' },
    'writes-system': { run: `${READ}; touch /usr/x || touch /x || touch /etc/x` },
    capabilities: { run: `${READ}; grep -E '^CapEff.*[1-9a-f]$' /proc/self/status` },
    'network-allowed': { run: connect, network: true },
  };
  write({ 'cases/c.yaml': caseFile(cases) });
  const { json } = await cli(['run', '--isolation', 'bubblewrap', '--layer', 'behavior', '--json']);
  const expected = Object.keys(cases).map((id) => [`c/${id}`, id === 'network-allowed' ? 'pass' : 'fail']);
  t.strictSame(outcomes(json), Object.fromEntries(expected));
});

t.test('without bubblewrap a run falls back, says so, and says how to get it', async (t) => {
  const { root, cli } = world(t, notes({ 'cases/c.yaml': caseFile({ read: { run: READ } }) }));
  writeFiles(root, { 'bin/bwrap': '#!/bin/sh\necho "no user namespaces" >&2; exit 1\n' });
  for (const [PATH, advice] of [
    [join(root, 'nothing'), /apt install bubblewrap|run on Linux/],
    [join(root, 'bin'), /user namespaces|run on Linux/],
  ]) {
    const { code, json, stderr } = await cli(['run', '--layer', 'behavior', '--json'], { env: { PATH } });
    t.match(
      [code, json.records[0].environment_and_permissions.isolation, stderr],
      [0, exact('process'), advice],
    );
    t.match(await cli(['run', '--isolation', 'bubblewrap'], { env: { PATH } }), { code: 2, stderr: advice });
  }
});
