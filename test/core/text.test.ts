import fc from 'fast-check';
import t from 'tap';
import { lineAt, lineCounter } from '../../src/core/text.js';

t.test('a line counter agrees with lineAt, in whatever order it is asked', (t) => {
  const texts = fc.array(fc.constantFrom('a', '\n', '\r\n')).map((parts) => parts.join(''));
  const agrees = fc.property(texts, fc.array(fc.nat(20)), (text, offsets) => {
    const counter = lineCounter(text, 3);
    return offsets.every((offset) => counter(offset) === lineAt(text, offset) + 2);
  });
  t.doesNotThrow(() => fc.assert(agrees, { seed: 1 }));
  t.end();
});
