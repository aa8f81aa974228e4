import t from 'tap';
import { PAGES, readPage } from './pages.js';

const MOST_WORDS = 27_000;

t.test('the manual stays short', async (t) => {
  const manual = PAGES.filter((page) => page.startsWith('docs/'));
  // As `wc -w` counts them.
  const words = manual.flatMap((page) => readPage(page).match(/\S+/g) ?? []).length;
  t.ok(words > 0 && words <= MOST_WORDS, `docs/ has ${words} words, and may have ${MOST_WORDS}`);
});
