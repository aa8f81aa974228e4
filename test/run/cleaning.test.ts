import { join } from 'node:path';
import t from 'tap';
import { cleaningFor } from '../../src/run/cleaning.js';
import { tempFolder } from '../support/world.js';

t.test("a workspace's registries stay out of its members' evidence", async (t) => {
  const root = tempFolder(t, {
    '.npmrc': '@corp:registry=https://npm.corp.invalid/team/\n@lab:registry=https://${LAB_HOST}/\n',
    'packages/a/package.json': {},
  });
  process.env.LAB_HOST = 'lab.corp.invalid';
  const { clean } = cleaningFor({ projectDir: join(root, 'packages/a'), variables: [] });
  for (const address of ['https://npm.corp.invalid/team', 'https://lab.corp.invalid'])
    t.match(clean(`GET ${address}/ms`), /^GET <registry( \d+)?>\/ms$/);
});
