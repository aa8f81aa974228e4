import MarkdownIt from 'markdown-it';
import t from 'tap';
import { Parser } from 'tap-parser';
import { ECOSYSTEMS } from '../../../src/ecosystems/table.js';
import { COMPARISON_CASES } from '../../../src/plan/comparison.js';
import { renderAnnotations } from '../../../src/publish/report/annotations.js';
import { renderBadge } from '../../../src/publish/report/badge.js';
import { BUILT_IN_SHOWS } from '../../../src/publish/report/built-ins.js';
import { headlineOf } from '../../../src/publish/report/headline.js';
import { renderHtml } from '../../../src/publish/report/html/page.js';
import { renderJunit } from '../../../src/publish/report/junit.js';
import { renderMarkdown } from '../../../src/publish/report/markdown.js';
import { plainLine } from '../../../src/publish/report/plain-text.js';
import { renderTap } from '../../../src/publish/report/tap.js';
import { claim, failingView, HEALTHY, HOSTILE, hostileView, largeView, viewOf } from './views.js';
import { treeOf } from '../../support/trees.js';

const RENDERERS = { renderBadge, renderHtml, renderJunit, renderMarkdown, renderTap };
const including = (...more) => viewOf([...HEALTHY, claim('a/b', ...more)]);

// `passes` is what a TAP or JUnit reader concludes, and `setAside` counts the tests that it leaves out.
const RELEASES = [
  { title: 'Proved', view: viewOf(HEALTHY), passes: true },
  { title: 'Proved for package and host', view: viewOf(HEALTHY.slice(0, 4)), passes: true },
  { title: 'Accepted with waivers', view: including('waived'), passes: true, setAside: 1 },
  { title: 'Advisory only', view: viewOf(HEALTHY, { trust: { advisory: true } }), passes: true, setAside: 1 },
  { title: 'Partly proved', view: including('unverified', { blocks: false }) },
  {
    title: 'Partly proved',
    view: viewOf(HEALTHY, { omitted: { hosts: ['codex'], cases: [] } }),
    passes: true,
    setAside: 1,
  },
  { title: 'Not proved', view: including('unverified') },
  { title: 'Not proved', view: including('partial') },
  { title: 'Not proved', view: viewOf(HEALTHY, { unmet: ['The dimension continuity has no cases.'] }) },
  { title: 'Not proved', view: viewOf([], { ledger: null }) },
  { title: 'Failed', view: including('failed') },
];

function parseTap(text) {
  const events = Parser.parse(text);
  const of = (kind) => events.filter(([name]) => name === kind).map(([, value]) => value);
  return { ...of('complete')[0], points: of('assert'), extra: of('extra') };
}

t.test('every format gives the same verdict', async (t) => {
  for (const { title, view, passes = false, setAside = 0 } of RELEASES) {
    t.equal(headlineOf(view).title, title);
    t.match(renderMarkdown(view).split('\n')[0], ` ${title}: greet@1.4.0`);
    t.match(renderHtml(view), `<title>${title}: greet@1.4.0</title>`);
    t.match(renderBadge(view), `>${title.toLowerCase()}</text>`);
    const tap = parseTap(renderTap(view));
    t.same([tap.ok, tap.todo, tap.skip], [passes, setAside, 0], `${title} in TAP`);
    const junit = renderJunit(view);
    t.equal(junit.includes('<failure'), !passes, `${title} in JUnit`);
    t.match(junit, new RegExp(`<testsuites name="greet@1.4.0: ${title}" .* skipped="${setAside}"`));
  }
});

t.test('the page explains every built-in case', async (t) => {
  const subject = treeOf(t, {
    'package.json': { name: 'a', version: '1.0.0', bin: 'a.js', types: 'a.d.ts' },
    'README.md': "```js\nrequire('a');\n```\n",
  });
  const cases = ECOSYSTEMS.flatMap(({ checks, hosts }) => [
    ...checks.map(({ name }) => ({ id: `package/${name}` })),
    ...hosts.flatMap((host) => host.cases(subject, { name: host.name }, {})),
  ]);
  t.strictSame(new Set(BUILT_IN_SHOWS.keys()), new Set([...cases, ...COMPARISON_CASES].map(({ id }) => id)));
});

t.test('a closed or advisory gate has no green in its badge', async (t) => {
  const [, green] = /<rect x="0"[^>]* fill="(.+?)"/.exec(renderBadge(viewOf(HEALTHY)));
  for (const { title, view } of RELEASES) {
    t.equal(renderBadge(view).includes(green), view.assessment.ok && !view.trust.advisory, title);
  }
});

t.test('waivers, earlier failures and interrupted runs are in every report', async (t) => {
  for (const render of [renderHtml, renderJunit, renderMarkdown, renderTap]) {
    const report = render(failingView());
    for (const said of [
      'Throwaway test keys.',
      'the case was then edited',
      'recorded 4 of 10',
      'Hello, undefined',
    ])
      t.match(report, said, `${render.name}: ${said}`);
  }
});

t.test('withheld evidence is in every report, and what was installed beside it on the pages', async (t) => {
  const view = viewOf(HEALTHY, {
    withheld: [{ digest: 'a'.repeat(64), reason: 'It held a token.' }],
    companions: [{ name: 'core', version: '2.0.0' }],
  });
  for (const render of [renderHtml, renderJunit, renderMarkdown, renderTap])
    t.match(render(view), 'It held a token.', render.name);
  for (const render of [renderHtml, renderMarkdown]) t.match(render(view), 'core@2.0.0', render.name);
});

t.test('rendering is repeatable, leaves the view alone and writes no control character', async (t) => {
  for (const [name, render] of Object.entries(RENDERERS)) {
    const view = hostileView();
    t.equal(render(view), render(hostileView()), name);
    t.strictSame(view, hostileView());
    t.notMatch(render(view), /[^\P{Cc}\n\t]|[\p{Cs}\ufffe\u202e]/u);
  }
});

t.test("users' text stays text in TAP", async (t) => {
  const tap = parseTap(renderTap(hostileView()));
  t.match(tap, { count: 4, pass: 1, todo: 1, skip: 0, bailout: false });
  t.strictSame(tap.extra, []);
  t.strictSame(tap.points[1].diag.untested, [plainLine(HOSTILE)]);
});

t.test("users' text stays text in Markdown", async (t) => {
  const tokens = new MarkdownIt({ html: true }).parse(renderMarkdown(hostileView()), {});
  const inline = tokens.filter(({ type }) => type === 'inline');
  const kinds = new Set([...tokens, ...inline.flatMap(({ children }) => children)].map(({ type }) => type));
  for (const kind of ['html_block', 'html_inline', 'link_open', 'image', 'blockquote_open'])
    t.notOk(kinds.has(kind), kind);
  t.equal(tokens.filter(({ type, tag }) => type === 'heading_open' && tag === 'h1').length, 1);
  const texts = inline.map(({ children }) => children.map(({ content }) => content).join(''));
  t.ok(texts.includes(`b/${plainLine(HOSTILE)}`), 'a cell holds the whole id');
  t.ok(texts.includes(`Untested: ${plainLine(HOSTILE)}`), 'an item holds the whole boundary');
});

t.test('Markdown for 500 cases fits in release notes, and says what it leaves out', async (t) => {
  const passing = renderMarkdown(largeView(() => 'verified'));
  t.match(passing, 'family-24/case-499');
  const failing = renderMarkdown(largeView((index) => (index % 2 ? 'failed' : 'verified')));
  t.match(failing, /\d+ more did not fit here/);
  for (const report of [passing, failing]) t.ok(report.length < 125_000, `${report.length} characters`);
});

t.test('findings become annotations, and no text starts a command of its own', async (t) => {
  const lines = renderAnnotations(viewOf([claim('package/entries', 'failed')]), 'packages/a,b').split('\n');
  t.strictSame(lines.slice(1), [
    '::error title=package/entries%3A entry-missing,file=packages/a%2Cb/package.json,line=4::' +
      'main names dist/index.js, which does not ship%0AFix: Add it to files.',
    '',
  ]);
  for (const line of renderAnnotations(hostileView(), '').trimEnd().split('\n')) {
    t.match(line, /^::(error|warning|notice) title=[^:,]+(,file=[^:,]+,line=4)?::\P{Cc}+$/u);
  }
  t.match(renderAnnotations(viewOf(HEALTHY, { unmet: ['100%0A'] }), ''), '::100%250A\n');
});
