import { everyText, listAt, textAt, valueAt } from '../json.js';
import { serverSentEvents, type Wire } from '../wire.js';

/** OpenAI's Responses API. */
export const responses: Wire = {
  version: '/v1',
  versionInBase: true,
  turn: /^\/responses$/,
  aside: /^\/responses\/compact$/,
  defaultBaseUrl: 'https://api.openai.com',
  keyHeaders: (key) => ({ authorization: `Bearer ${key}` }),

  read: (body) => ({
    texts: everyText([valueAt(body, 'instructions'), valueAt(body, 'input')]),
    tools: listAt(body, 'tools').flatMap(toolNames),
    calls: listAt(body, 'input')
      .filter((item) => textAt(item, 'type').endsWith('_call'))
      .map((item) => textAt(item, 'call_id') || textAt(item, 'id')),
  }),

  write(reply, id) {
    const item =
      'text' in reply
        ? { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: reply.text }] }
        : {
            type: 'function_call',
            call_id: `call_${id}`,
            ...calledName(reply.tool),
            arguments: JSON.stringify(reply.input),
          };
    return { id: `resp_${id}`, status: 'completed', output: [item] };
  },

  stream: (answer) =>
    serverSentEvents([
      ...listAt(answer, 'output').map((item) => ({ type: 'response.output_item.done', item })),
      { type: 'response.completed', response: answer },
    ]),
  ending: /"(?:type|status)"\s*:\s*"(?:response\.)?(?:completed|incomplete)"/,
};

/** The tools of a namespace are named `NAMESPACE.TOOL`. */
function toolNames(tool: unknown): string[] {
  const name = textAt(tool, 'name') || textAt(tool, 'type');
  if (textAt(tool, 'type') !== 'namespace') return [name];
  return listAt(tool, 'tools').map((member) => `${name}.${textAt(member, 'name')}`);
}

function calledName(tool: string): { namespace?: string; name: string } {
  const dot = tool.indexOf('.');
  return dot === -1 ? { name: tool } : { namespace: tool.slice(0, dot), name: tool.slice(dot + 1) };
}
