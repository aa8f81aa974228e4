import { listAt, textAt, textsIn, valueAt } from '../json.js';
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
    texts: textsIn([valueAt(body, 'system'), valueAt(body, 'messages')]),
    tools: listAt(body, 'tools').map((tool) => textAt(tool, 'name')),
    calls: listAt(body, 'messages')
      .flatMap((message) => listAt(message, 'content'))
      .filter((block) => textAt(block, 'type') === 'tool_use')
      .map((block) => textAt(block, 'id')),
  }),

  write(reply, id) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = {
      id: `msg_${id}`,
      type: 'message',
      role: 'assistant',
      model: 'scripted',
      content: [],
      usage,
    };
    const [block, delta, stop] =
      'text' in reply
        ? [{ type: 'text', text: '' }, { type: 'text_delta', text: reply.text }, 'end_turn']
        : [
            { type: 'tool_use', id: `toolu_${id}`, name: reply.tool, input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify(reply.input) },
            'tool_use',
          ];
    return serverSentEvents([
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: stop }, usage },
      { type: 'message_stop' },
    ]);
  },
};
