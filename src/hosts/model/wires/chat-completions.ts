import { listAt, textAt, textsIn, valueAt } from '../json.js';
import { serverSentEvents, type Wire } from '../wire.js';
import { responses } from './responses.js';

/** OpenAI's Chat Completions API, which most local model servers also speak. */
export const chatCompletions: Wire = {
  version: '/v1',
  versionInBase: true,
  turn: /^\/chat\/completions$/,
  defaultBaseUrl: responses.defaultBaseUrl,
  keyHeaders: (key) => responses.keyHeaders(key),

  read: (body) => ({
    texts: textsIn(valueAt(body, 'messages')),
    tools: listAt(body, 'tools').map((tool) => textAt(tool, 'function', 'name')),
    calls: listAt(body, 'messages')
      .flatMap((message) => listAt(message, 'tool_calls'))
      .map((call) => textAt(call, 'id')),
  }),

  write(reply, id) {
    const chunk = (delta: object, finish: string | null): Record<string, unknown> => ({
      id: `chatcmpl-${id}`,
      object: 'chat.completion.chunk',
      choices: [{ index: 0, delta, finish_reason: finish }],
    });
    const said = 'text' in reply ? { content: reply.text } : { tool_calls: [toolCall(reply, id)] };
    const chunks = [
      chunk({ role: 'assistant', ...said }, null),
      chunk({}, 'text' in reply ? 'stop' : 'tool_calls'),
    ];
    return `${serverSentEvents(chunks)}data: [DONE]\n\n`;
  },
};

function toolCall({ tool, input }: { tool: string; input: object }, id: string): object {
  const called = { name: tool, arguments: JSON.stringify(input) };
  return { index: 0, id: `call_${id}`, type: 'function', function: called };
}
