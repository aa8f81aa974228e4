// A ledger that is committed to git. The commands that each message gives are run as they are printed.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { caseOf } from '../support/exports.js';
import { CLI, world, writeFiles } from '../support/world.js';

/** `main` has one run, and `feature`, which is checked out, has another after it. */
async function twoBranches(t) {
  const user = world(t, {
    'my app/README.md': '# app\n',
    'my app/proof.yaml': { ledger: 'proof' },
    'my app/cases/c.yaml': { cases: [caseOf('readme', 'test -f README.md', { layer: 'package' })] },
  });
  writeFiles(user.root, { 'bin/proofledger': `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n` });
  const cli = (...args) => user.cli(args, { cwd: 'my app' });
  const commit = () => [user.git('add', '-A'), user.git('commit', '-qm', 'Runs')];
  const run = () => cli('run', '--only', 'c', '--isolation', 'process');
  async function follow({ stdout }) {
    const commands = stdout.split('\n').filter((line) => /^ +(git|proofledger) /.test(line));
    const env = { PATH: `${join(user.root, 'bin')}:${user.env.PATH}` };
    const { code, stderr } = await user.exec('bash', ['-ec', commands.join('\n')], { cwd: 'my app', env });
    return code === 0 && commands.length > 0 ? 'done' : stderr;
  }
  async function runsKept() {
    const { ok, releases } = (await cli('audit', '--json')).json;
    return ok && releases.reduce((sum, { runs }) => sum + runs, 0);
  }
  user.git('init', '-qb', 'main');
  await run();
  commit();
  user.git('checkout', '-qb', 'feature');
  await run();
  commit();
  return { user, cli, commit, run, follow, runsKept };
}

t.test('after a checkout', async (t) => {
  const { user, cli, run, follow, runsKept } = await twoBranches(t);
  await run();
  user.git('checkout', '-q', 'main');
  t.match((await cli('audit')).stdout, /left uncommitted runs.*git checkout -/s);
  user.git('clean', '-qfd');
  user.git('checkout', '-q', 'feature');
  await cli('audit', '--accept-rollback');

  user.git('checkout', '-q', 'main');
  const gate = await cli('gate');
  t.equal(gate.code, 1);
  t.match(gate.stdout, /git has switched .* only in feature/);
  t.notMatch(gate.stdout, /damaged/);
  t.equal(await follow(gate), 'done');
  t.equal(await runsKept(), 2);
});

t.test('after a merge', async (t) => {
  const { user, cli, commit, run, follow, runsKept } = await twoBranches(t);
  await run();
  commit();
  user.git('checkout', '-q', 'main');
  await cli('audit', '--accept-rollback');
  await run();
  commit();

  t.throws(() => user.git('merge', 'feature'));
  const { findings } = (await cli('audit', '--json')).json;
  t.strictSame(
    findings.map(({ code }) => code),
    ['ledger-git-conflict'],
  );
  t.match((await run()).stderr, /git put together two branches/);
  t.equal(await follow(await cli('audit')), 'done');
  commit();
  t.equal(await runsKept(), 4);

  rmSync(join(user.dir, 'my app/proof/records/0000000001.jsonl'));
  t.notMatch((await cli('audit')).stdout, /git (put|has)/, 'other damage is not put down to git');

  user.git('reset', '-q', '--hard', 'HEAD^');
  t.throws(() => user.git('merge', 'feature'));
  commit();
  t.equal(await follow(await cli('gate')), 'done', 'a conflict that was committed as it stood');
  t.equal(await runsKept(), 4);
});
