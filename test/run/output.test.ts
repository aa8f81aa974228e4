import t from 'tap';
import { wrapped } from '../../src/publish/report/terminal/wrap.js';

t.test('a long line is broken below its own text', async (t) => {
  const lines = [
    '  why  it also passes with the release absent',
    '  | an output that is longer than the window',
  ];
  t.strictSame(wrapped(lines, { columns: 30 }), [
    '  why  it also passes with the',
    '       release absent',
    lines[1],
  ]);
  t.strictSame(wrapped(lines, {}), lines, 'and never in a pipe');
});
