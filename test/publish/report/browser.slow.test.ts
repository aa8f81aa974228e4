import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import t from 'tap';
import { renderBadge } from '../../../src/publish/report/badge.js';
import { renderHtml } from '../../../src/publish/report/html/page.js';
import { renderJunit } from '../../../src/publish/report/junit.js';
import { plainLine, plainText } from '../../../src/publish/report/plain-text.js';
import { needs } from '../../support/needs.js';
import { tempFolder } from '../../support/world.js';
import { failingView, HEALTHY, HOSTILE, hostileView, largeView, viewOf } from './views.js';

const PHONE = { width: 360, height: 740 };

t.test('in Chromium', needs('chromium'), async (t) => {
  const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  const browser = await chromium.launch({ executablePath });
  t.teardown(() => browser.close());

  /** Opens a view's page. `faults` gathers console errors and every request but the page's own. */
  async function open(t, view, options = {}) {
    const url = pathToFileURL(join(tempFolder(t, { 'index.html': renderHtml(view) }), 'index.html')).href;
    const page = await browser.newPage({ offline: true, ...options });
    page.setDefaultTimeout(120_000);
    const faults = [];
    page.on('console', (message) => faults.push(message.text()));
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('request', (request) => request.url() !== url && faults.push(request.url()));
    await page.goto(url);
    return {
      page,
      url,
      faults,
      shown: () => page.locator('.case:not([hidden]) .case-name > code').allTextContents(),
    };
  }

  const unfoldAll = (page) =>
    page.$$eval('details', (all) => all.forEach((details) => (details.open = true)));
  const overflows = (page) => page.evaluate(() => document.documentElement.scrollWidth > innerWidth);

  await t.test('filters, details and links work, by keyboard too', async (t) => {
    const { page, url, faults, shown } = await open(t, failingView());
    const attention = ['greeting/from-file', 'greeting/no-name', 'host/types', 'package/secrets'];
    t.strictSame((await shown()).slice(0, 4), attention, 'the worst come first');

    await page.selectOption('[name=status]', 'failed');
    t.strictSame(await shown(), ['greeting/from-file']);
    await page.selectOption('[name=host]', 'claude-code');
    t.ok(await page.isVisible('#no-match'), 'it failed on another host');

    await page.goto(`${url}#case-host/bins`);
    await page.waitForSelector('[id="case-host/bins"][open]');
    t.equal((await shown()).length, 9, 'a link clears the filters');

    await page.fill('[name=text]', 'DIST/index.js');
    t.strictSame(await shown(), ['package/secrets'], 'the search reads findings');
    await page.focus('[name=unfold]');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    t.ok(await page.getByText('Fix: Add it to files.').isVisible());
    t.strictSame(faults, []);
  });

  await t.test('it reads without JavaScript', async (t) => {
    const { page } = await open(t, failingView(), { javaScriptEnabled: false });
    t.match(await page.innerText('h1'), /Failed\s+greet 1\.4\.0/);
    t.notOk(await page.isVisible('#filters'));
    await page.locator('.case > summary').first().click();
    t.ok(await page.locator('pre', { hasText: 'Hello, undefined' }).first().isVisible());
  });

  for (const { name, view, options } of [
    { name: 'a passing release', view: viewOf(HEALTHY) },
    { name: 'a failing release', view: failingView() },
    {
      name: 'a failing release on a dark phone',
      view: failingView(),
      options: { colorScheme: 'dark', viewport: PHONE },
    },
  ]) {
    await t.test(`axe finds no fault in ${name}`, async (t) => {
      const { page } = await open(t, view, options);
      await unfoldAll(page);
      await page.evaluate(axe.source);
      const { violations, passes } = await page.evaluate(() => window.axe.run());
      t.strictSame(
        violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        [],
      );
      t.ok(passes.some(({ id }) => id === 'color-contrast'));
      t.notOk(await overflows(page));
    });
  }

  await t.test('500 cases can be filtered on a phone', async (t) => {
    const { page, shown } = await open(t, largeView(), { viewport: PHONE });
    await page.selectOption('[name=status]', 'failed');
    t.equal((await shown()).length, 5);
    t.notOk(await overflows(page));
  });

  await t.test("users' text stays text in the page, JUnit and the badge", async (t) => {
    const { page, faults } = await open(t, hostileView(), { viewport: PHONE });
    await unfoldAll(page);
    t.same([await page.locator('script').count(), await page.locator('img').count()], [1, 0]);
    t.equal(await page.locator('pre').first().textContent(), plainText(HOSTILE));
    t.notOk(await overflows(page));
    t.strictSame(faults, []);

    const select = (xml, selector) =>
      page.evaluate(
        ([text, wanted]) =>
          [...new DOMParser().parseFromString(text, 'text/xml').querySelectorAll(wanted)].map(
            (element) => element.getAttribute('name') ?? element.textContent,
          ),
        [xml, `parsererror, script, ${selector}`],
      );
    const line = plainLine(HOSTILE);
    const names = [
      `requirement: ${line}`,
      ...['a', 'c', 'b'].map((family) => `${family}/${line} on ${line}`),
    ];
    t.strictSame(await select(renderJunit(hostileView()), 'testcase'), names);
    const [title, ...rest] = await select(renderBadge(hostileView()), 'title');
    t.ok(title.startsWith(line));
    t.strictSame(rest, []);
  });
});
