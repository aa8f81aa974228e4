// Evidence names what was tested: the sources of a build, the tools, and the cases that are gone.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { caseOf, CASES, codesOf, CONFIG, publisher, statementIn } from '../support/exports.js';
import { world, writeFiles } from '../support/world.js';

const reasonsOf = ({ json }) => [...new Set(json.claims.map(({ reason }) => reason))];

t.test('a folder whose packing builds', async (t) => {
  const user = world(t, {
    'package.json': {
      name: 'built',
      version: '1.0.0',
      license: 'MIT',
      main: 'dist/index.js',
      files: ['dist'],
      scripts: { prepack: 'mkdir -p dist && cp src/*.js dist/' },
    },
    'src/index.js': 'exports.answer = 42;\n',
    'README.md': '# built\n',
    LICENSE: 'MIT\n',
    '.gitignore': 'dist\n',
    'proof.yaml': { hosts: ['tree'], require: { layers: ['package'] } },
  });
  const commit = () =>
    [
      user.git('add', 'src'),
      user.git('commit', '-qm', 'Work', '--allow-empty'),
      user.git('rev-parse', 'HEAD'),
    ][2];
  const gate = () => user.cli(['gate', '--json']);
  const proof = join(user.root, 'proof');
  user.git('init', '-q');
  user.git('add', '-A');
  const built = commit();
  await user.cli(['run']);

  commit();
  user.write({ 'report.html': 'A report.', 'saved/x.json': '{}', 'node_modules/a/index.js': '' });
  await user.cli(['export', '--out', proof]);
  t.hasStrict(
    statementIn(proof).predicate,
    { result: 'PASSED', proofledger: { release: { commit: built, dirty: false } } },
    'saved outputs are no sources',
  );
  t.equal((await user.cli(['audit', proof, '--subject', '.'])).code, 0);

  user.write({ 'src/index.js': 'throw new Error("broken");\n' });
  commit();
  const stale = await gate();
  t.equal(stale.code, 1);
  t.strictSame(reasonsOf(stale), [
    'stale: the sources of built@1.0.0 changed since it was built (edited src/index.js)',
  ]);
  t.strictSame(codesOf((await user.cli(['audit', proof, '--subject', '.', '--json'])).json), [
    'subject-mismatch',
  ]);
  await user.cli(['export', '--out', proof]);
  t.hasStrict((await user.cli(['audit', proof, '--json'])).json, {
    intact: true,
    supported: false,
    subject: { commit: built },
  });

  user.write({ 'src/index.js': 'exports.answer = 43;\n' });
  await user.cli(['pack', '--out', '../release.tgz']);
  await user.cli(['run', '../release.tgz']);
  t.equal((await gate()).code, 0, 'the archive that `pack` built is this folder');
  user.write({ 'src/more.js': '//\n' });
  t.match(reasonsOf(await gate()), [/added src\/more\.js/]);
});

t.test('a build by hand is named by the commit at which it was first proved', async (t) => {
  const user = world(t, {
    'package.json': { name: 'built', version: '1.0.0', license: 'MIT', main: 'dist/a.js', files: ['dist'] },
    'dist/a.js': 'exports.answer = 42;\n',
    'README.md': '# built\n',
    LICENSE: 'MIT\n',
    '.gitignore': 'dist\n',
    'proof.yaml': { hosts: ['tree'], require: { layers: ['package'] } },
  });
  const commit = () => [user.git('add', '-A'), user.git('commit', '-qm', 'Work')];
  user.git('init', '-q');
  commit();
  const built = user.git('rev-parse', 'HEAD');
  await user.cli(['run']);
  user.write({ 'src/a.js': 'throw new Error("broken");\n' });
  commit();
  const { subject, warnings } = (await user.cli(['gate', '--json'])).json;
  t.equal(subject.commit, built);
  t.match(warnings, [/packing does not build/]);
});

t.test('a pack command is a build too', async (t) => {
  const pack = { run: 'mkdir -p out && tar czf out/greet.tgz app', output: 'out/*.tgz' };
  const user = world(t, {
    'app/README.md': '# app\n',
    'app/LICENSE': 'MIT\n',
    'app/old': 'x',
    'proof.yaml': { pack, require: { layers: ['package'] } },
  });
  await user.cli(['run']);
  t.equal((await user.cli(['gate'])).code, 0);
  rmSync(join(user.dir, 'app/old'));
  t.match(reasonsOf(await user.cli(['gate', '--json'])), [/^stale: .*removed 1 file/]);
});

t.test('the versions of tools, and plans that were withheld', async (t) => {
  const tools = world(t);
  writeFiles(tools.dir, { 'bin/shout': '#!/bin/sh\necho "shout 1.2.3"\n' });
  const env = { PATH: `${join(tools.dir, 'bin')}:${tools.env.PATH}` };
  const cases = CASES.map((each) => ({ ...each, tools: { shout: 'shout --version' } }));
  const user = await publisher(t, { 'cases/greeting.yaml': { cases } }, { env });
  t.strictSame((await user.cli(['gate', '--json'])).json.tools, [{ name: 'shout', version: 'shout 1.2.3' }]);
  const reports = ['md', 'html', 'junit', 'tap', 'github'].map((format) => ['report', '--format', format]);
  for (const args of [['gate'], ['audit', await user.exportTo('proof')], ...reports])
    t.match((await user.cli(args)).stdout, 'shout (shout 1.2.3)', args.at(-1));

  const { json: plan } = await user.cli(['log', '--type', 'plan', '--json']);
  await user.cli(['withhold', plan.predicate.evidence.work, '--reason', 'Private cases.']);
  const { stdout } = await user.cli(['audit', await user.exportTo('proof')]);
  t.match(stdout, /supported +yes.*\n +Nothing can be replayed: its plans were withheld/);
});

t.test('a failing case that is out of sight', async (t) => {
  const versioned = (version) => ({ 'plugin.json': { name: 'greet', version } });
  const failing = (id) => caseOf(id, 'greet Ada', { expect: { exit: 9 } });
  const user = await publisher(t, {
    ...versioned('1.0.0'),
    'cases/greeting.yaml': { cases: [...CASES, failing('gone'), failing('edited')] },
  });

  await user.cli(['pack', '--out', '../r.tgz']);
  const { code, json } = await user.cli(['gate', 'r.tgz', '--ledger', user.ledger, '--json'], { cwd: '..' });
  t.equal(code, 1);
  t.match(
    json.unmet.at(-1),
    `failed on these very bytes, and there is no proof.yaml and no case file under cases/ in ${user.root}.`,
  );

  user.write({
    ...versioned('1.0.1'),
    'proof.yaml': CONFIG,
    'cases/greeting.yaml': { cases: [...CASES, caseOf('edited', 'greet Ada')] },
  });
  await user.cli(['run']);
  user.write({ 'README.md': '# greet, again\n' });
  await user.cli(['run']);
  const proof = await user.exportTo('proof');
  for (const text of [
    (await user.cli(['gate'])).stdout,
    (await user.cli(['audit', proof])).stdout,
    user.read(join(proof, 'EVIDENCE.md')),
    user.read(join(proof, 'index.html')),
  ]) {
    t.match(text, /greeting\/gone.* failed in version 1\.0\.0, and the case was then removed/);
    t.match(text, /greeting\/edited.* failed in version 1\.0\.0, and the case was then edited/);
  }
});

t.test('an open gate says what it did not look at', async (t) => {
  const files = { 'README.md': '# a\n', LICENSE: 'MIT\n' };
  const flag = caseOf('flag', 'test "$FLAG" = on', { layer: 'package', pass_env: ['FLAG'] });
  const user = world(t, {
    ...files,
    'proof.yaml': { require: { layers: ['package'] } },
    'cases/c.yaml': { cases: [flag] },
  });
  const other = world(t);
  const shared = ['--ledger', user.ledger];
  await other.cli(['run', user.dir, ...shared], { env: { FLAG: 'off' } });
  writeFiles(user.root, { 'user.pem': (await user.cli(['key', 'show'])).stdout });
  await other.cli(['key', 'add', join(user.root, 'user.pem'), ...shared]);
  await user.cli(['run'], { env: { FLAG: 'on' } });
  const { ok, warnings } = (await user.cli(['gate', '--json'])).json;
  t.equal(ok, true);
  t.match(warnings, [/^c\/flag failed under SHA256:.* not trusted/]);
});
