import { cpSync, existsSync, readFileSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { loadCases } from '../../src/plan/config/cases.js';
import { locateProject } from '../../src/plan/config/project.js';
import { scanWorkingTree } from '../../src/subject/working-tree.js';
import { writeArchive } from '../../src/subject/write-archive.js';
import { loadCompanions, loadProjectSubject } from '../../src/commands/shared/load-subject.js';
import { needs } from '../support/needs.js';
import { installManagers, pathWith } from '../support/package-managers.js';
import { tempFolder, world, writeFiles } from '../support/world.js';

const CASES = 'cases: [{id: a, kind: positive, untested: x, run: x}]';
const paths = (subject) => [...subject.files.keys()];

async function load(t, cwd, options = {}) {
  const project = await locateProject({ cwd, ...options });
  return loadProjectSubject(project, await loadCases(project), {
    scratch: tempFolder(t),
    scripts: true,
    ...options,
  });
}

function setVariable(t, name, value) {
  const before = process.env[name];
  process.env[name] = value;
  t.teardown(() => (before === undefined ? delete process.env[name] : (process.env[name] = before)));
}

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
  t.match(await load(t, user.dir), { release: { commit, dirty: false, source: 'folder' }, tags: ['v1'] });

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

t.test('a packed tree is the same subject as its folder', async (t) => {
  for (const files of [
    { a: '' },
    { 'package.json': { name: '@a/b', version: '1.0.0' }, 'proof.yaml': 'pack: tree' },
  ]) {
    const user = world(t, files);
    const { json } = await user.cli(['pack', '--out', 'out/tree.tgz', '--json']);
    const folder = await load(t, user.dir);
    const archive = await load(t, user.dir, { subject: 'out/tree.tgz' });
    t.strictSame(json.subject, folder.release, 'the archive does not join the tree');
    t.strictSame({ ...archive.release, source: 'folder' }, folder.release);
    t.strictSame([folder.isNpmPackage, archive.isNpmPackage], [false, false]);

    const copy = join(tempFolder(t), 'project');
    cpSync(user.dir, copy, { recursive: true });
    utimesSync(join(copy, Object.keys(files)[0]), 5, 5);
    t.equal((await load(t, copy)).archiveSha256, json.sha256, 'the bytes do not depend on time or place');
  }
});

t.test('pack reports, and replaces only archives', async (t) => {
  const user = world(t, {
    'package.json': { name: 'a', version: '1.0.0', scripts: { prepublishOnly: 'exit 1' } },
    '.npmignore': '.claude-plugin',
    '.claude-plugin/plugin.json': {},
    'cases/f.yaml': CASES,
  });
  const env = { npm_config_dry_run: 'true', npm_config_workspaces: 'true', npm_config_global: 'true' };
  const { json } = await user.cli(['pack', '--out', '../a.tgz', '--json'], { env });
  t.strictSame(
    json.warnings.map(({ code }) => code),
    ['pack-plugin-left-out', 'pack-ships-own-files', 'pack-prepublish-only'],
  );
  t.match((await user.cli(['pack', '../a.tgz', '--out', '../a.tgz'])).stdout, `Packed a@1.0.0, 2 files`);
  for (const out of ['package.json', 'cases']) t.equal((await user.cli(['pack', '--out', out])).code, 2, out);
});

t.test('a build command runs only with scripts on', async (t) => {
  const dir = tempFolder(t, {
    'proof.yaml':
      'pack: {run: "test -z \\"$PROOFLEDGER_KEY\\"; tar czf greet-1.0.tar.gz greet-1.0", output: "*.tar.gz"}',
    'greet-1.0/a': '',
  });
  setVariable(t, 'PROOFLEDGER_KEY', 'private');
  await t.rejects(load(t, dir, { scripts: false }), { message: /matches no file/, next: /pack --out/ });
  const built = await load(t, dir);
  t.match(built.release, { name: 'greet', version: '1.0' });
  writeFiles(dir, { 'greet-1.0/a': 'edited' });
  t.equal((await load(t, dir, { scripts: false })).release.digest, built.release.digest);
  writeFiles(dir, { 'old.tar.gz': '' });
  await t.rejects(load(t, dir, { scripts: false }), { message: /several files/ });
});

t.test('what cannot be packed says why', async (t) => {
  const failing = { name: 'a', version: '1.0.0', scripts: { prepack: 'echo no compiler; exit 1' } };
  const refusals = [
    [{ 'package.json': '{\n"name": "a",\n}' }, /package.json:3: not a valid manifest/],
    [{ 'package.json': failing }, /could not pack[^]*no compiler/],
    [{ 'proof.yaml': 'pack: npm' }, /has no package.json/],
    [{ 'proof.yaml': 'pack: {run: exit 3, output: a}' }, /`exit 3` failed/],
  ];
  for (const [files, message] of refusals) await t.rejects(load(t, tempFolder(t, files)), { message });
  await t.rejects(load(t, tempFolder(t), { subject: 'semver@7' }), { next: /npm:semver@7/ });
  const looping = tempFolder(t, { 'package.json': failing });
  setVariable(t, 'PROOFLEDGER_BUILDING', looping);
  await t.rejects(load(t, looping), { code: 'pack-loop' });
});

t.test('a private sibling is packed to be installed', async (t) => {
  const dir = tempFolder(t, {
    'app/proof.yaml': 'with: [../core]',
    'core/package.json': { name: 'core', version: '1.0.0', private: true },
  });
  const project = await locateProject({ cwd: dir, subject: 'app' });
  const [core] = await loadCompanions(project, { scratch: tempFolder(t), scripts: false });
  t.match(core, { isNpmPackage: true, release: { name: 'core' } });
  t.equal((await load(t, dir, { subject: 'core' })).isNpmPackage, false);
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
