import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { scanWorkingTree } from '../../src/subject/working-tree.js';
import { writeArchive } from '../../src/subject/write-archive.js';
import { needs } from '../support/needs.js';
import { installManagers, pathWith } from '../support/package-managers.js';
import { world } from '../support/world.js';
import { CASES, load, paths, setVariable } from './projects.js';

function commitAll(user, ...init) {
  user.git('init', ...init);
  user.git('add', '.');
  user.git('commit', '-m', 'first');
  return user.git('rev-parse', 'HEAD');
}

t.test('the digest is the one that git write-tree gives', needs('git', 'tar'), async (t) => {
  const names = [
    'a.b',
    'a/b',
    'a0',
    'a-',
    'é x',
    '\uff5e',
    '😀',
    'new\nline',
    `${'long/'.repeat(30)}${'n'.repeat(200)}`,
    'h'.repeat(100),
  ];
  const user = world(t, {
    ...Object.fromEntries(names.map((name) => [name, `${name}\r\n`])),
    run: '#!/bin/sh',
    empty: '',
    big: Buffer.alloc(3_000_001, 'xyz'),
  });
  symlinkSync(`../${'far/'.repeat(40)}`, join(user.dir, 'link'));
  const withoutGit = await load(t, user.dir);
  await user.exec('tar', ['czf', 'other.tgz', 'project'], { cwd: '..' });
  user.git('init', '--object-format=sha256');
  user.git('-c', 'core.autocrlf=false', 'add', '-f', '.');
  const wanted = user.git('write-tree');
  t.equal(withoutGit.release.digest, wanted);
  t.equal((await load(t, user.dir)).release.digest, wanted);
  t.equal((await scanWorkingTree(user.dir, { ownFiles: [] })).digest, wanted);
  t.equal((await load(t, user.root, { subject: 'other.tgz' })).release.digest, wanted, 'packed by tar');
});

t.test("a tree is what git would track, without proofledger's own files", needs('git'), async (t) => {
  const user = world(t, {
    '.gitignore': 'ignored/',
    'proof.yaml': 'ledger: kept',
    'cases/f.yaml': CASES.replace('run: x', 'run: x, fixture: ../data'),
    'data/a': '',
    'kept/tmp/a': '',
    'old/records/0000000000.jsonl': '',
    'results/1/release.sigstore.json': '',
    'results/1/ledger/records/0000000000.jsonl': '',
    'signed/release.sigstore.json': '',
    '.mission/evals/a': '',
    '.proofledger/a': '',
    'ignored/a': '',
    deleted: '',
  });
  await writeArchive(join(user.dir, 'proof.tgz'), { mark: 'export', root: 'r', dir: user.dir, paths: [] });
  const commit = commitAll(user);
  user.git('tag', 'v1');
  user.write({ 'cases/g.yaml': CASES });
  t.hasStrict(await load(t, user.dir), { release: { commit, dirty: false, source: 'folder' }, tags: ['v1'] });

  rmSync(join(user.dir, 'deleted'));
  user.write({ untracked: '', 'nested/a': '' });
  user.git('init', 'nested');
  const subject = await load(t, user.dir);
  t.strictSame(paths(subject), [
    '.gitignore',
    'data/a',
    'nested/a',
    'signed/release.sigstore.json',
    'untracked',
  ]);
  t.strictSame(subject.leftOut, [
    '.mission/evals/',
    'cases/',
    'kept/',
    'old/',
    'proof.tgz',
    'proof.yaml',
    'results/1/',
  ]);
  t.strictSame([subject.release.dirty, subject.tags], [true, []]);
  t.equal(
    (await load(t, user.dir, { subject: 'signed' })).release.dirty,
    false,
    'only its own folder counts',
  );

  const ignored = await load(t, user.dir, { subject: 'ignored' });
  t.strictSame(
    [paths(ignored), ignored.release.commit],
    [['a'], null],
    'git has no say in a folder that it ignores',
  );
  const audited = await scanWorkingTree(user.dir, { ownFiles: subject.leftOut });
  t.equal(audited.digest, subject.release.digest);
});

t.test('each package manager packs its own project, and builds only when asked', async (t) => {
  const modules = await installManagers(
    t,
    'npm10@npm:npm@10',
    'pnpm@10',
    'yarn@1',
    'berry@npm:@yarnpkg/cli-dist@4',
  );
  const managers = [
    { name: 'npm', spec: '1.0.0', sign: {} },
    { name: 'npm', main: 'npm10/bin/npm-cli.js', spec: '1.0.0', sign: {} },
    { name: 'yarn', main: 'yarn/bin/yarn.js', spec: '1.0.0', sign: { 'yarn.lock': '' } },
    {
      name: 'pnpm',
      main: 'pnpm/bin/pnpm.cjs',
      spec: 'workspace:*',
      sign: { 'pnpm-workspace.yaml': 'packages: [app, core]' },
    },
    {
      name: 'yarn',
      main: 'berry/bin/yarn.js',
      spec: 'workspace:*',
      sign: { '.yarnrc.yml': 'enableTelemetry: false\nenableImmutableInstalls: false', 'yarn.lock': '' },
    },
  ];
  for (const { name, main, spec, sign } of managers) {
    await t.test(main ?? name, async (t) => {
      if (main) setVariable(t, 'PATH', pathWith(t, name, join(modules, main)));
      setVariable(t, 'npm_config_ignore_scripts', 'true');
      const user = world(t, {
        ...sign,
        'package.json': { private: true, workspaces: ['app', 'core'] },
        'core/package.json': { name: 'core', version: '1.0.0' },
      });
      const app = { name: '@a/app', version: '1.0.0', dependencies: { core: spec } };
      user.write({ 'app/package.json': app });
      if (spec.startsWith('workspace:')) t.match(await user.exec(name, ['install']), { code: 0 });
      const scripts = { prepack: 'echo noise && touch built', prepare: 'touch ../prepared' };
      user.write({ 'app/package.json': { ...app, scripts } });

      const unbuilt = await load(t, user.dir, { subject: 'app', scripts: false });
      t.strictSame(
        ['app/built', 'prepared'].filter((path) => existsSync(join(user.dir, path))),
        [],
      );
      t.strictSame(JSON.parse(readFileSync(join(unbuilt.dir, 'package.json'))).dependencies, {
        core: '1.0.0',
      });
      const built = await load(t, user.dir, { subject: 'app' });
      t.strictSame(paths(built), ['built', 'package.json']);
      t.equal(
        (await load(t, user.dir, { subject: 'app', scripts: false })).release.digest,
        built.release.digest,
      );
    });
  }
});
