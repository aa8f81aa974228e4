import { everyText, listAt, objectAt, textAt, valueAt } from '../../../../../core/json-fields.js';
import {
  type Answer,
  asAnswer,
  eventsIn,
  inputFrom,
  serverSentEvents,
  tokensIn,
  type Wire,
  wordsOf,
} from '../wire.js';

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
    said: wordsOf(valueAt(body, 'messages')),
    tools: listAt(body, 'tools').map((tool) => textAt(tool, 'name')),
    calls: listAt(body, 'messages')
      .flatMap((message) => listAt(message, 'content'))
      .filter((block) => textAt(block, 'type') === 'tool_use')
      .map((block) => textAt(block, 'id')),
  }),

  write(reply, id) {
    const { text, calls, tokens } = asAnswer(reply);
    return {
      id: `msg_${id}`,
      type: 'message',
      role: 'assistant',
      model: 'scripted',
      content: [
        ...(text || calls.length === 0 ? [{ type: 'text', text }] : []),
        ...calls.map(({ tool, input }, n) => ({
          type: 'tool_use',
          id: `toolu_${id}_${n}`,
          name: tool,
          input,
        })),
      ],
      stop_reason: calls.length === 0 ? 'end_turn' : 'tool_use',
      usage: tokens && { input_tokens: tokens.input, output_tokens: tokens.output },
    };
  },
  readAnswer,

  stream(answer) {
    const usage = { input_tokens: 1, output_tokens: 1, ...objectAt(answer, 'usage') };
    return serverSentEvents([
      { type: 'message_start', message: { ...objectAt(answer), content: [], stop_reason: null, usage } },
      ...listAt(answer, 'content').flatMap((block, index) => eventsOf(objectAt(block), index)),
      { type: 'message_delta', delta: { stop_reason: valueAt(answer, 'stop_reason') }, usage },
      { type: 'message_stop' },
    ]);
  },
  hasEnd: (lines) => /"stop_reason"\s*:\s*"|"message_stop"/.test(lines),
};

function readAnswer(sent: string): Answer {
  const events = eventsIn(sent);
  const blocks = events.flatMap((event) => {
    if (textAt(event, 'type') !== 'content_block_start') return listAt(event, 'content');
    const deltas = events.filter((other) => valueAt(other, 'index') === valueAt(event, 'index'));
    const joined = (key: string): string => deltas.map((each) => textAt(each, 'delta', key)).join('');
    const [block, json] = [objectAt(event, 'content_block'), joined('partial_json')];
    return {
      ...block,
      text: textAt(block, 'text') + joined('text'),
      ...(json && { input: inputFrom(json) }),
    };
  });
  const usage = events.reduce<object>(
    (sum, event) => Object.assign(sum, objectAt(event, 'message', 'usage'), objectAt(event, 'usage')),
    {},
  );
  return {
    text: blocks.map((block) => textAt(block, 'text')).join(''),
    calls: blocks
      .filter((block) => textAt(block, 'type') === 'tool_use')
      .map((block) => ({
        tool: textAt(block, 'name'),
        input: textAt(block, 'input') || objectAt(block, 'input'),
      })),
    tokens: tokensIn(
      usage,
      ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens'],
      ['output_tokens'],
    ),
  };
}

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
