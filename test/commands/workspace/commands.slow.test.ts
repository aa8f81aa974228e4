import { appendFileSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { registry } from '../../support/registry.js';
import { serve } from '../../support/servers.js';
import { member, namesIn, threePackages, workspaceUser } from '../../support/workspaces.js';

t.setTimeout(900_000);

/** One host case is enough to see what was installed. */
const QUICK = ['--only', 'host/entries', '--previous', 'none', '--json'];
const codesIn = ({ warnings }) => warnings.map(({ code }) => code);

t.test('a workspace goes from init to one export for each member', async (t) => {
  const counted = { scripts: { prepack: 'echo packed >> ../../../packs' } };
  const user = workspaceUser(t, await registry(t), { ...threePackages(), ...member('core', counted) });
  const json = async (...args) => (await user.cli([...args, '--json'])).json;

  const { files } = await json('init');
  t.strictSame(
    files.map(({ path }) => path).filter((path) => path.endsWith('proof.yaml')),
    ['proof.yaml'],
  );
  const root = await user.cli(['run', '--dry-run']);
  t.match(
    root.stdout,
    /^This is the root of a workspace, and its 3 packages .* were not proved\. .*--workspaces/,
  );

  t.hasStrict(await user.cli(['run', 'packages/util']), { code: 0 }, 'its sibling needs no `with`');
  const closed = await user.cli(['gate', '--workspaces', '--json']);
  t.strictSame([closed.code, closed.json.packages.map(({ ok }) => ok)], [1, [false, true, false]]);

  rmSync(join(user.root, 'packs'));
  const ran = await json('run', '--workspaces', '--changed');
  t.strictSame([ran.ok, namesIn(ran)], [true, ['core', 'util', 'app']]);
  t.strictSame(
    ran.packages.map(({ not_run }) => not_run),
    [undefined, 'unchanged', undefined],
  );
  t.equal(user.read('../packs'), 'packed\n', 'core was packed once');

  t.hasStrict(await json('pack', '--workspaces', '--out', '../out'), { ok: true });
  t.hasStrict(await json('gate', '../out', '--workspaces'), { ok: true });
  const exported = await json('export', '../out', '--workspace', '@demo/app', '--out', '../out');
  t.strictSame(readdirSync(join(user.root, 'out')), [
    'demo-app-1.0.0.proof.tgz',
    'demo-app-1.0.0.tgz',
    'demo-core-1.0.0.tgz',
    'demo-util-1.0.0.tgz',
  ]);
  t.hasStrict(await user.cli(['audit', exported.packages[0].out, '--trust', exported.packages[0].signer]), {
    code: 0,
  });

  appendFileSync(join(user.dir, 'packages/util/index.js'), '// edited\n');
  user.write({ 'packages/app/proof.yaml': '{' });
  const broken = await user.cli(['gate', '--workspaces', '--json']);
  t.equal(broken.code, 2, 'the worst exit code');
  t.strictSame(
    broken.json.packages.map(({ ok, error }) => error?.code ?? ok),
    [true, false, 'file-invalid'],
  );

  const report = async (format) =>
    (await json('report', '../out', '--workspace', '*/{core,util}', '--format', format)).text;
  const page = await report('html');
  const ids = page.match(/(?<= id=")[^"]+/g);
  t.strictSame(
    [page.split('<html').length, new Set(ids).size],
    [2, ids.length],
    'one page, with no id twice',
  );
  t.strictSame(
    page.match(/(?<= href="#)[^"]+/g).filter((id) => !ids.includes(id)),
    [],
  );
  t.match(
    await report('junit'),
    /<testsuite name="@demo\/core@1.0.0 host"[^]*<testsuite name="@demo\/util@1.0.0 host"/,
  );
  const tap = await report('tap');
  t.strictSame(tap.match(/^1\.\.\d+$/gm), [`1..${tap.match(/^ok /gm).length}`]);
  t.match(
    (await json('report', '--workspaces')).text,
    /^# Not proved: 3 packages\n\nThe gate is open for 1 of 3/,
  );
  t.notOk(existsSync(join(user.dir, '.proofledger/ledger')), 'the root has no ledger');
});

t.test('a member is proved with the sibling that its users get', async (t) => {
  const npm = await registry(t);
  npm.publish('@demo/core');
  npm.publish('@demo/app');
  const app = (version) =>
    member('app', { version, dependencies: { '@demo/core': '^1.0.0' } }, "require('@demo/core').core();\n");
  const user = workspaceUser(t, npm, {
    'package.json': threePackages()['package.json'],
    ...member('core'),
    ...app('1.0.0'),
  });
  const run = async (options) => (await user.cli(['run', 'packages/app', ...QUICK], options)).json;
  const entries = ({ claims }) => claims.find(({ id }) => id === 'host/entries').status;
  const offline = {
    env: { npm_config_registry: await serve(t, (_, response) => response.writeHead(500).end()) },
  };
  const gate = async () => (await user.cli(['gate', 'packages/app', '--json'], offline)).json;

  const unbumped = await run();
  t.strictSame([unbumped.ok, codesIn(unbumped)], [true, ['sibling-unbumped']], 'before any bump');

  user.write(app('1.1.0'));
  const bumped = await run();
  t.strictSame([bumped.ok, codesIn(bumped)], [false, ['sibling-needs-bump']]);
  t.notOk((await run(offline)).ok, 'a silent registry does not bring the local sibling back');
  const closed = await gate();
  t.equal(entries(closed), 'failed');
  t.match(closed.warnings.join(), /@demo\/core@1.0.0 needs a version bump/);

  user.write(member('core', { version: '1.1.0' }));
  t.equal(entries(await gate()), 'unverified');
  const fixed = await run();
  t.strictSame([fixed.ok, codesIn(fixed), entries(await gate())], [true, [], 'verified']);

  user.write({ ...member('core'), 'package.json': {}, 'packages/app/proof.yaml': { with: ['../core'] } });
  t.strictSame(codesIn(await run()), ['sibling-needs-bump'], 'the same holds for `with`');
});
