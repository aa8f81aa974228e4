// The command as users get it: installed outside the checkout.
import { chownSync, chmodSync, copyFileSync, cpSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { PRODUCT_ROOT } from '../src/core/product.js';
import { needs } from './support/needs.js';
import { greet, GREETING } from './support/releases.js';
import { world, writeFiles } from './support/world.js';

const NOBODY = 65534;
const { root, dir, exec, git, env } = world(t);

/** A repository of the files that are, or would be, committed. Packing the checkout would rebuild it under other tests. */
async function copyCheckout() {
  const listed = await exec('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: PRODUCT_ROOT,
  });
  for (const file of listed.stdout
    .split('\0')
    .filter((name) => name && existsSync(join(PRODUCT_ROOT, name)))) {
    mkdirSync(dirname(join(dir, file)), { recursive: true });
    copyFileSync(join(PRODUCT_ROOT, file), join(dir, file));
  }
  git('init', '--quiet');
  git('add', '--all');
  git('commit', '--quiet', '--message', 'A copy');
}

async function install(t, name, spec) {
  const consumer = join(root, name);
  writeFiles(consumer, { 'package.json': { private: true } });
  const installed = await exec('npm', ['install', '--no-audit', '--no-fund', spec], { cwd: consumer });
  t.equal(installed.code, 0, installed.stderr);
  if (spec.endsWith('.tgz')) t.notMatch(installed.stderr, /install.scripts/, 'it has no install script');
  return join(consumer, 'node_modules/.bin');
}

async function provesGreet(t, bin, options = {}) {
  const project = join(root, `greet-${t.name.replaceAll(/\W/g, '-')}`);
  writeFiles(project, greet({ files: ['*.js'] }, { 'cases/greeting.yaml': GREETING }));
  if (options.uid) chownSync(project, options.uid, options.gid);
  const variables = { PATH: `${bin}:${env.PATH}`, HOME: join(project, 'home'), PROOFLEDGER_HOME: '' };
  const script = 'proofledger run && proofledger gate && proofledger audit';
  const { code, stdout, stderr } = await exec('bash', ['-c', script], {
    ...options,
    cwd: project,
    env: variables,
  });
  t.equal(code, 0, stdout + stderr);
  t.match(stdout, /verified +greeting\/no-name/);
  return stderr;
}

t.test(
  'installed',
  existsSync(join(PRODUCT_ROOT, '.git')) ? needs('git') : { skip: 'needs a git checkout' },
  async (t) => {
    await copyCheckout();

    await t.test('from a git URL', async (t) => {
      await provesGreet(t, await install(t, 'from-git', `git+file://${dir}`));
    });

    cpSync(join(PRODUCT_ROOT, 'dist'), join(dir, 'dist'), { recursive: true });
    const packed = await exec('npm', ['pack', '--ignore-scripts', '--json']);
    const bin = await install(t, 'from-pack', join(dir, packed.json[0].filename));
    await t.test('from npm pack', async (t) => {
      await provesGreet(t, bin);
    });

    // Anyone but root has shown this with every other test.
    if (process.getuid?.() !== 0) return;
    await t.test('for an ordinary user', needs('bwrap'), async (t) => {
      chmodSync(root, 0o755);
      t.notMatch(await provesGreet(t, bin, { uid: NOBODY, gid: NOBODY }), 'process isolation');
    });
  },
);
