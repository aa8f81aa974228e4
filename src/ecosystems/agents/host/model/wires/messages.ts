import { everyText, listAt, objectAt, textAt, valueAt } from '../json.js';
import { serverSentEvents, type Wire } from '../wire.js';

/** Anthropic's Messages API. */
export const messages: Wire = {
  version: '/v1',
  versionInBase: false,
  turn: /^\/messages$/,
  aside: /^\/messages\/count_tokens$/,
  defaultBaseUrl: 'https://api.anthropic.com',
  keyHeaders: (key) => ({ 'x-api-key': key }),

  read: (body) => ({
    texts: everyText([valueAt(body, 'system'), valueAt(body, 'messages')]),
    tools: listAt(body, 'tools').map((tool) => textAt(tool, 'name')),
    calls: listAt(body, 'messages')
      .flatMap((message) => listAt(message, 'content'))
      .filter((block) => textAt(block, 'type') === 'tool_use')
      .map((block) => textAt(block, 'id')),
  }),

  write: (reply, id) => ({
    id: `msg_${id}`,
    type: 'message',
    role: 'assistant',
    model: 'scripted',
    content: [
      'text' in reply
        ? { type: 'text', text: reply.text }
        : { type: 'tool_use', id: `toolu_${id}`, name: reply.tool, input: reply.input },
    ],
    stop_reason: 'text' in reply ? 'end_turn' : 'tool_use',
  }),

  stream(answer) {
    const usage = { input_tokens: 1, output_tokens: 1, ...objectAt(answer, 'usage') };
    return serverSentEvents([
      { type: 'message_start', message: { ...objectAt(answer), content: [], stop_reason: null, usage } },
      ...listAt(answer, 'content').flatMap((block, index) => eventsOf(objectAt(block), index)),
      { type: 'message_delta', delta: { stop_reason: valueAt(answer, 'stop_reason') }, usage },
      { type: 'message_stop' },
    ]);
  },
  ending: /"stop_reason"\s*:\s*"|"message_stop"/,
};

function eventsOf(block: Record<string, unknown>, index: number): object[] {
  const [empty, delta] =
    block.type === 'tool_use'
      ? [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }]
      : block.type === 'text'
        ? [{ text: '' }, { type: 'text_delta', text: block.text }]
        : [];
  return [
    { type: 'content_block_start', index, content_block: { ...block, ...empty } },
    ...(delta ? [{ type: 'content_block_delta', index, delta }] : []),
    { type: 'content_block_stop', index },
  ];
}
