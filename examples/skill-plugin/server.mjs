// An MCP server with one tool. It has no dependencies, because a plugin is installed without any.
import { createInterface } from 'node:readline';

const PARTS = ['major', 'minor', 'patch'];
const tool = {
  name: 'next_version',
  description: 'The version that follows the given one.',
  inputSchema: {
    type: 'object',
    properties: { version: { type: 'string' }, part: { type: 'string', enum: PARTS } },
    required: ['version', 'part'],
  },
};

function nextVersion({ version, part }) {
  const raised = PARTS.indexOf(part);
  if (!/^\d+\.\d+\.\d+$/.test(version) || raised === -1) {
    return { isError: true, content: [{ type: 'text', text: 'Give a version such as 1.2.3, and a part.' }] };
  }
  const numbers = version
    .split('.')
    .map(Number)
    .fill(0, raised + 1);
  numbers[raised] += 1;
  return { content: [{ type: 'text', text: numbers.join('.') }] };
}

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'versions', version: '1.0.0' },
  }),
  ping: () => ({}),
  'tools/list': () => ({ tools: [tool] }),
  'tools/call': (call) => nextVersion(call.arguments ?? {}),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const answer = Object.hasOwn(methods, method)
    ? { result: methods[method](params) }
    : { error: { code: -32601, message: `no method ${method}` } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}
