// Each example opens its gate, and breaks in the way that its README tells the reader to try.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { PRODUCT_ROOT } from '../src/core/product.js';
import { needs } from './support/needs.js';
import { prove, troubles } from './support/results.js';
import { world } from './support/world.js';

const EXAMPLES = [
  {
    name: 'npm-cli',
    claims: ['host/bins npm', 'counting/from-stdin npm', 'saving/keeps-an-existing-file npm'],
    edit: ['bin/tally.js', ", { flag: 'wx' }", ''],
    broken: { 'saving/keeps-an-existing-file': 'fail' },
  },
  {
    name: 'make-tool',
    programs: ['make', 'tar'],
    claims: ['syntax/parses tree', 'host/lifecycle make', 'host/absent make', 'backup/copies make'],
    edit: ['Makefile', 'README.md keep.sh', 'README.md'],
    broken: { 'syntax/parses': 'fail', 'host/lifecycle': 'fail install-failed' },
  },
  {
    name: 'mcp-server',
    claims: ['host/lifecycle mcp', 'host/absent mcp', 'notes/saves mcp', 'notes/stays-in-its-folder mcp'],
    edit: ['server.js', 'console.error', 'console.log'],
    broken: { 'notes/saves': 'fail mcp-stdout-noise' },
  },
];

for (const { name, programs = [], claims, edit, broken } of EXAMPLES) {
  t.test(name, needs(...programs), async (t) => {
    const user = world(t);
    cpSync(join(PRODUCT_ROOT, 'examples', name), user.dir, { recursive: true });
    t.strictSame(troubles(await prove(user)), {});
    const gate = await user.cli(['gate', '--json']);
    t.equal(gate.code, 0);
    const verified = gate.json.claims.filter(({ status }) => status === 'verified');
    const missing = claims.filter((claim) => !verified.some(({ id, host }) => claim === `${id} ${host}`));
    t.strictSame(missing, []);

    const [path, before, after] = edit;
    user.write({ [path]: user.read(path).replace(before, after) });
    const again = await prove(
      user,
      Object.keys(broken).flatMap((id) => ['--only', id]),
    );
    t.strictSame([again.code, again.gists], [1, broken]);
  });
}
