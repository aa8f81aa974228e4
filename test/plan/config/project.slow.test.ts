import { join } from 'node:path';
import t from 'tap';
import { locateProject } from '../../../src/ecosystems/project.js';
import { createStateFolder } from '../../../src/plan/config/state-folder.js';
import { needs } from '../../support/needs.js';
import { world } from '../../support/world.js';

delete process.env.PROOFLEDGER_LEDGER;

t.test('worktrees share a state folder, which git does not see', needs('git'), async (t) => {
  const user = world(t, { 'sub/proof.yaml': 'ledger: .proofledger/ledger' });
  user.git('init');
  user.git('add', '.');
  user.git('commit', '-m', 'first');
  user.git('worktree', 'add', '../linked');
  const project = await locateProject({ cwd: join(user.root, 'linked/sub') });
  t.equal(project.ledger, join(user.dir, 'sub/.proofledger/ledger'));
  await createStateFolder(project.stateFolder);
  await createStateFolder(project.stateFolder);
  t.equal(user.git('status', '--porcelain'), '');
});
