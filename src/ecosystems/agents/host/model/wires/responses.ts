import { everyText, listAt, objectAt, textAt, valueAt } from '../../../../../core/json-fields.js';
import type { ModelCall } from '../../../../../core/generated/types.js';
import {
  type Answer,
  asAnswer,
  eventsIn,
  inputAsText,
  inputFrom,
  serverSentEvents,
  tokensIn,
  type Wire,
  wordsOf,
} from '../wire.js';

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
    said: wordsOf(conversationIn(body)),
    // For some models the tools are an item of the input.
    tools: [body, ...listAt(body, 'input')].flatMap((each) => listAt(each, 'tools')).flatMap(toolNames),
    calls: listAt(body, 'input')
      .filter(isCall)
      .map((item) => textAt(item, 'call_id') || textAt(item, 'id')),
  }),

  write(reply, id) {
    const { text, calls, tokens } = asAnswer(reply);
    const message = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] };
    return {
      id: `resp_${id}`,
      status: 'completed',
      output: [
        ...(text || calls.length === 0 ? [message] : []),
        ...calls.map((call, n) => call.item ?? functionCall(call, `${id}_${n}`)),
      ],
      usage: tokens && {
        input_tokens: tokens.input,
        output_tokens: tokens.output,
        total_tokens: tokens.input + tokens.output,
      },
    };
  },
  readAnswer,

  stream: (answer) =>
    serverSentEvents([
      ...listAt(answer, 'output').map((item) => ({ type: 'response.output_item.done', item })),
      { type: 'response.completed', response: answer },
    ]),
  // Each item has a status too, so only that of the whole response counts.
  hasEnd: (lines) =>
    eventsIn(lines).some((event) =>
      /^(?:response\.)?(?:completed|incomplete)$/.test(textAt(event, 'type') || textAt(event, 'status')),
    ),
};

/** The tools and the system prompt may stand at the start of the input. */
function conversationIn(body: unknown): unknown[] {
  const items = listAt(body, 'input').filter((item) => textAt(item, 'type') !== 'additional_tools');
  return ['developer', 'system'].includes(textAt(items[0], 'role')) ? items.slice(1) : items;
}

function readAnswer(sent: string): Answer {
  const events = eventsIn(sent);
  const items = events.flatMap((event) =>
    textAt(event, 'type') === 'response.output_item.done'
      ? [valueAt(event, 'item')]
      : listAt(event, 'output'),
  );
  const usage = events
    .flatMap((event) => valueAt(event, 'response', 'usage') ?? valueAt(event, 'usage') ?? [])
    .at(-1);
  const texts = items
    .filter((item) => textAt(item, 'type') === 'message')
    .map((item) =>
      listAt(item, 'content')
        .map((part) => textAt(part, 'text'))
        .join(''),
    );
  return {
    text: texts.join('\n'),
    calls: items.filter(isCall).map(callOf),
    tokens: tokensIn(usage, ['input_tokens'], ['output_tokens']),
  };
}

function isCall(item: unknown): boolean {
  return textAt(item, 'type').endsWith('_call');
}

function callOf(item: unknown): ModelCall {
  const type = textAt(item, 'type');
  const name = textAt(item, 'name') || type.replace(/_call$/, '');
  const tool = [textAt(item, 'namespace'), name].filter(Boolean).join('.');
  if (type === 'function_call') return { tool, input: inputFrom(textAt(item, 'arguments')) };
  const input = textAt(item, 'input') || { ...objectAt(item, 'action'), ...objectAt(item, 'arguments') };
  return { tool, input, item: objectAt(item) };
}

function functionCall({ tool, input }: ModelCall, id: string): object {
  return { type: 'function_call', call_id: `call_${id}`, ...calledName(tool), arguments: inputAsText(input) };
}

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
