import { cpSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { locateProject } from '../../src/ecosystems/project.js';
import { loadCompanions } from '../../src/commands/shared/load-subject.js';
import { exact } from '../support/exact.js';
import { tempFolder, world, writeFiles } from '../support/world.js';
import { CASES, load, setVariable } from './projects.js';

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
  t.hasStrict(built.release, { name: 'greet', version: '1.0' });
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
  await t.rejects(load(t, looping), { code: exact('pack-loop') });
});

t.test('a private sibling is packed to be installed', async (t) => {
  const dir = tempFolder(t, {
    'app/proof.yaml': 'with: [../core]',
    'core/package.json': { name: 'core', version: '1.0.0', private: true },
  });
  const project = await locateProject({ cwd: dir, subject: 'app' });
  const [core] = await loadCompanions(project, { scratch: tempFolder(t), scripts: false });
  t.hasStrict(core, { isNpmPackage: true, release: { name: 'core' } });
  t.equal((await load(t, dir, { subject: 'core' })).isNpmPackage, false);
});
