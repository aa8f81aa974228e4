import fc from 'fast-check';
import t from 'tap';
import { LineSplitter } from '../../src/core/lines.js';

t.test('the lines are the same wherever the chunks end', async (t) => {
  const chunks = fc.array(fc.string({ unit: fc.constantFrom('a', 'é', '\r', '\n') }));
  const same = fc.property(chunks, (texts) => {
    const splitter = new LineSplitter(1000);
    const lines = [...texts.flatMap((text) => [...splitter.add(Buffer.from(text))]), splitter.take()];
    return (
      JSON.stringify(lines.map(({ bytes }) => String(bytes))) === JSON.stringify(texts.join('').split('\n'))
    );
  });
  t.doesNotThrow(() => fc.assert(same, { seed: 1 }));
});

t.test('of a line past the limit, the ends and the size are kept', async (t) => {
  const splitter = new LineSplitter(10_000);
  const texts = ['start', ...Array.from({ length: 9 }, () => 'x'.repeat(9000)), 'end\nnext\n'];
  const [long, next] = texts.flatMap((text) => [...splitter.add(Buffer.from(text))]);
  t.strictSame([long.size, long.bytes.length], [81_008, 8192]);
  t.match(String(long.bytes), /^startx+end$/);
  t.equal(String(next.bytes), 'next');
});
