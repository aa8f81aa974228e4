import { join } from 'node:path';
import t from 'tap';
import { fixDependencyOrder } from '../../../../src/ecosystems/npm/read/pnpm-order.js';
import { differences } from '../../../../src/ecosystems/npm/read/publication.js';
import { ECOSYSTEMS } from '../../../../src/ecosystems/table.js';
import { openArchive } from '../../../../src/subject/open-archive.js';
import { entry, tgz } from '../../../support/archives.js';
import { tempFolder } from '../../../support/world.js';

/** The package that pnpm gives when it writes the dependencies in this order. */
async function packed(t, order, { fix = false, ...fields } = {}) {
  const dependencies = Object.fromEntries(order.map((name) => [name, '1.0.0']));
  const body = JSON.stringify({ name: 'app', version: '1.0.0', dependencies, ...fields }, null, 2);
  const dir = tempFolder(t, {
    'package.json': { dependencies: { b: 'workspace:*', ms: '1.0.0', a: 'workspace:*' } },
    'app.tgz': tgz(
      entry('package/package.json', { body }),
      entry('package/cli.js', { body: '', mode: 0o755 }),
    ),
  });
  const path = join(dir, 'app.tgz');
  if (fix) await fixDependencyOrder(path, dir, dir);
  return openArchive({ path, shownAs: 'app.tgz' }, dir, ECOSYSTEMS);
}

t.test('two packs that differ in the order of workspace dependencies become one', async (t) => {
  const usual = await packed(t, ['ms', 'b', 'a']);
  const swapped = await packed(t, ['ms', 'a', 'b']);
  t.not(swapped.release.digest, usual.release.digest);
  t.equal((await packed(t, ['ms', 'a', 'b'], { fix: true })).release.digest, usual.release.digest);
  t.equal((await packed(t, ['ms', 'b', 'a'], { fix: true })).archiveSha256, usual.archiveSha256);

  t.strictSame(differences(usual, swapped), [], 'nor does the order make a published version another');
  const [first, second] = [
    { node: './a.js', default: './b.js' },
    { default: './b.js', node: './a.js' },
  ];
  t.strictSame(
    differences(await packed(t, [], { exports: first }), await packed(t, [], { exports: second })),
    ['package.json'],
  );
});
