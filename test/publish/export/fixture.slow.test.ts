import { join } from 'node:path';
import t from 'tap';
import { PRODUCT_ROOT } from '../../../src/core/product.js';
import { replay } from '../../../src/index.js';
import { freshHome } from '../../support/ledgers.js';
import { needs } from '../../support/needs.js';
import { tempFolder } from '../../support/world.js';

freshHome(t);
const fixture = (name) => join(PRODUCT_ROOT, 'test/fixtures/v1', name);
const options = { cwd: tempFolder(t), trust: [fixture('owner.pub')] };

t.test('their cases run again', needs('bwrap'), async (t) => {
  const answer = await replay({ ...options, source: fixture('export'), only: ['greeting', 'host'] });
  t.match(answer, { ok: true, claims: { length: 6 }, skipped: { length: 0 } });
});
