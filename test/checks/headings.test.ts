import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import t from 'tap';
import { findHeadings } from '../../src/checks/text/headings.js';

const markdown = new MarkdownIt({ html: true });

function theirs(text) {
  const tokens = markdown.parse(text, {});
  return tokens.flatMap(({ type, tag, map }, index) =>
    type === 'heading_open'
      ? `${map[0] + 1} ${tag} ${tokens[index + 1].content.replaceAll(/\s+/g, ' ')}`
      : [],
  );
}

const ours = (text) => findHeadings(text).map(({ line, level, title }) => `${line} h${level} ${title}`);

const PREFIXES = ['', '', ' ', '  ', '   ', '    ', '\t', '> ', '>', '- ', '* ', '1. ', '2) ', '-   ', '-\t'];
const CONTENTS = [
  ['', '', 'text', 'more text', '-', '1.', '***', '- - -', '[label]: /url "title"'],
  ['# One', '## Two ##', '###### Six', '####### Seven', '#tag', '#', '## C#', '\\# no', '#\tTab'],
  ['===', '---', '=', '--  ', '= ='],
  ['```', '````', '```js', '~~~', '~~~ `x`', '``` `x`'],
  [
    '<!--',
    '-->',
    '<!-- x -->',
    '<div>',
    '</div>',
    '<pre>',
    '</pre>',
    '<span a="b">',
    '<b>x</b>',
    '<?x',
    '?>',
  ],
].flat();
const TABLE_ROWS = ['a | b', '--|--', '| c |', '|:-:|', '## a | b'];

const line = fc
  .tuple(fc.array(fc.constantFrom(...PREFIXES), { maxLength: 2 }), fc.constantFrom(...CONTENTS))
  .map(([prefixes, content]) => prefixes.join('') + content);
const tableLine = fc.oneof(
  fc.constantFrom(...TABLE_ROWS),
  fc.constantFrom(...CONTENTS.filter((c) => c !== '-')),
);

const DOCUMENTS = {
  'any block in any container': fc.array(line, { maxLength: 10 }).map((lines) => lines.join('\n')),
  tables: fc
    .tuple(fc.constantFrom('', '> '), fc.array(tableLine, { maxLength: 10 }))
    .map(([prefix, lines]) => lines.map((text) => prefix + text).join('\n')),
};

/** In CommonMark indented code cannot interrupt a paragraph. markdown-it lets it, below some nested ones. */
function departsFromCommonMark(text) {
  const tokens = markdown.parse(text, {});
  const ends = tokens.filter(({ type }) => type === 'paragraph_open').map(({ map }) => map[1]);
  const lines = text.split('\n');
  return tokens.some(
    ({ type, map }) =>
      type === 'code_block' && ends.includes(map[0]) && /^[> ]*( {4}|\t)/.test(lines[map[0]]),
  );
}

for (const [name, documents] of Object.entries(DOCUMENTS)) {
  t.test(`agrees with markdown-it on each heading's line, level and title: ${name}`, async (t) => {
    let headings = 0;
    const agrees = fc.property(documents, (text) => {
      fc.pre(!departsFromCommonMark(text));
      const wanted = theirs(text);
      headings += wanted.length;
      return ours(text).join('\n') === wanted.join('\n');
    });
    t.doesNotThrow(() => fc.assert(agrees, { seed: 1, numRuns: 10_000 }));
    t.ok(headings > 500, 'the documents hold headings');
  });
}
