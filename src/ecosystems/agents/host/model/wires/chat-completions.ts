import { everyText, listAt, objectAt, textAt, valueAt } from '../json.js';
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
    texts: everyText(valueAt(body, 'messages')),
    tools: listAt(body, 'tools').map((tool) => textAt(tool, 'function', 'name')),
    calls: listAt(body, 'messages')
      .flatMap((message) => listAt(message, 'tool_calls'))
      .map((call) => textAt(call, 'id')),
  }),

  write(reply, id) {
    const said = 'text' in reply ? { content: reply.text } : { tool_calls: [toolCall(reply, id)] };
    const finish = 'text' in reply ? 'stop' : 'tool_calls';
    return {
      id: `chatcmpl-${id}`,
      choices: [{ index: 0, message: { role: 'assistant', ...said }, finish_reason: finish }],
    };
  },

  stream(answer) {
    const choices = listAt(answer, 'choices').map((choice) => {
      const { message, ...rest } = objectAt(choice);
      const calls = listAt(message, 'tool_calls').map((call, index) => ({ index, ...objectAt(call) }));
      return { ...rest, delta: { ...objectAt(message), tool_calls: calls } };
    });
    const chunk = { ...objectAt(answer), object: 'chat.completion.chunk', choices };
    return `${serverSentEvents([chunk])}data: [DONE]\n\n`;
  },
  ending: /"finish_reason"\s*:\s*"\w/,
};

function toolCall({ tool, input }: { tool: string; input: object }, id: string): object {
  return { id: `call_${id}`, type: 'function', function: { name: tool, arguments: JSON.stringify(input) } };
}
