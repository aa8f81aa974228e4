import { readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import t from 'tap';
import { PRODUCT_ROOT } from '../../src/core/product.js';
import { parsePage } from '../../src/ecosystems/files/inspect/links/markdown.js';
import { PAGES, readPage } from './pages.js';

/** By exact name, also on a disk that ignores letter case. */
function exists(path) {
  if (path === '.') return true;
  const folder = posix.dirname(path);
  return exists(folder) && readdirSync(join(PRODUCT_ROOT, folder)).includes(posix.basename(path));
}

function resolves(page, target) {
  const [file, anchor = ''] = target.split('#');
  const path = file === '' ? page : posix.join(posix.dirname(page), file);
  return exists(path) && (anchor === '' || parsePage(readPage(path)).anchors.has(anchor));
}

t.test('a wrong file, letter case or anchor is noticed', async (t) => {
  const targets = ['../reports.md#the-verdict', '../report.md', '../Reports.md', '../reports.md#verdict'];
  t.strictSame(
    targets.map((target) => resolves('docs/guides/ci.md', target)),
    [true, false, false, false],
  );
});

t.test('every relative link resolves', async (t) => {
  const broken = PAGES.flatMap((page) =>
    parsePage(readPage(page))
      .links.filter(({ target }) => !URL.canParse(target) && !resolves(page, target))
      .map(({ target, line }) => `${page}:${line}: ${target}`),
  );
  t.strictSame(broken, []);
});
