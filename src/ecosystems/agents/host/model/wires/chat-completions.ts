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
    said: wordsOf(listAt(body, 'messages').filter((message) => textAt(message, 'role') !== 'system')),
    tools: listAt(body, 'tools').map((tool) => textAt(tool, 'function', 'name')),
    calls: listAt(body, 'messages')
      .flatMap((message) => listAt(message, 'tool_calls'))
      .map((call) => textAt(call, 'id')),
  }),

  write(reply, id) {
    const { text, calls, tokens } = asAnswer(reply);
    const message = {
      role: 'assistant',
      content: text,
      ...(calls.length > 0 && { tool_calls: calls.map((call, n) => toolCall(call, `${id}_${n}`)) }),
    };
    return {
      id: `chatcmpl-${id}`,
      choices: [{ index: 0, message, finish_reason: calls.length === 0 ? 'stop' : 'tool_calls' }],
      usage: tokens && { prompt_tokens: tokens.input, completion_tokens: tokens.output },
    };
  },
  readAnswer,

  stream(answer) {
    const choices = listAt(answer, 'choices').map((choice) => {
      const { message, ...rest } = objectAt(choice);
      const calls = listAt(message, 'tool_calls').map((call, index) => ({ index, ...objectAt(call) }));
      return { ...rest, delta: { ...objectAt(message), tool_calls: calls } };
    });
    const chunk = { ...objectAt(answer), object: 'chat.completion.chunk', choices };
    return `${serverSentEvents([chunk])}data: [DONE]\n\n`;
  },
  hasEnd: (lines) => /"finish_reason"\s*:\s*"\w/.test(lines),
};

function toolCall({ tool, input }: ModelCall, id: string): object {
  return { id: `call_${id}`, type: 'function', function: { name: tool, arguments: inputAsText(input) } };
}

function readAnswer(sent: string): Answer {
  const events = eventsIn(sent);
  const pieces = events.map(
    (event) => valueAt(event, 'choices', '0', 'delta') ?? valueAt(event, 'choices', '0', 'message'),
  );
  // A call comes in pieces that share an index. Some servers give every call the same index, and a new id.
  const calls: { index: unknown; id: string; tool: string; json: string }[] = [];
  for (const piece of pieces.flatMap((each) => listAt(each, 'tool_calls'))) {
    const [index, id] = [valueAt(piece, 'index'), textAt(piece, 'id')];
    let call = calls.findLast((begun) => begun.index === index && (id === '' || begun.id === id));
    if (!call) calls.push((call = { index, id, tool: '', json: '' }));
    call.tool ||= textAt(piece, 'function', 'name');
    call.json += textAt(piece, 'function', 'arguments');
  }
  const usage = events.flatMap((event) => valueAt(event, 'usage') ?? []).at(-1);
  return {
    text: pieces.map((piece) => textAt(piece, 'content')).join(''),
    calls: calls.map(({ tool, json }) => ({ tool, input: inputFrom(json) })),
    tokens: tokensIn(usage, ['prompt_tokens'], ['completion_tokens']),
  };
}
