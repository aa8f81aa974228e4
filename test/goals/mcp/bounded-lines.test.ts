import { Readable } from 'node:stream';
import t from 'tap';
import { LIMITS } from '../../../src/core/limits.js';
import { boundedLines } from '../../../src/goals/mcp/bounded-lines.js';

t.test("the refusal finds the request's id on either side of its params, and none inside them", async (t) => {
  const params = { id: 1, text: 'x'.repeat(LIMITS.mcpMessageBytes), last: { a: 0, id: 2 } };
  const lines = [
    { jsonrpc: '2.0', id: 'first', method: 'm', params },
    { method: 'm', params, id: 7, jsonrpc: '2.0' },
    { jsonrpc: '2.0', method: 'm', params },
    { id: 8 },
  ].map((message) => Buffer.from(`${JSON.stringify(message)}\n`));
  const refused = [];
  const passed = await Readable.from(
    boundedLines(Readable.from(lines), ({ id }) => refused.push(id)),
  ).toArray();
  t.strictSame([refused, passed], [['first', 7, undefined], lines.slice(-1)]);
});
