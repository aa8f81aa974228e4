import { everyText, listAt, objectAt, textAt, valueAt } from '../../../../../core/json-fields.js';
import { asAnswer, eventsIn, serverSentEvents, tokensIn, type Wire, wordsOf } from '../wire.js';

/** Google's Gemini API. */
export const generateContent: Wire = {
  version: '/v1beta',
  versionInBase: false,
  turn: /^\/models\/[\w.:@-]+:streamGenerateContent$/,
  aside: /^\/models\/[\w.:@-]+:(generateContent|countTokens)$/,
  defaultBaseUrl: 'https://generativelanguage.googleapis.com',
  keyHeaders: (key) => ({ 'x-goog-api-key': key }),

  read: (body) => ({
    texts: everyText([valueAt(body, 'systemInstruction'), valueAt(body, 'contents')]),
    said: wordsOf(valueAt(body, 'contents')),
    tools: listAt(body, 'tools')
      .flatMap((group) => listAt(group, 'functionDeclarations'))
      .map((tool) => textAt(tool, 'name')),
    // A call need not have an id, so it is known by its place in the conversation.
    calls: listAt(body, 'contents')
      .flatMap((content) => listAt(content, 'parts'))
      .filter((part) => valueAt(part, 'functionCall') !== undefined)
      .map((part, place) => `${place}:${textAt(part, 'functionCall', 'name')}`),
  }),

  write(reply) {
    const { text, calls, tokens } = asAnswer(reply);
    const parts = [
      ...(text || calls.length === 0 ? [{ text }] : []),
      ...calls.map(({ tool, input }) => ({ functionCall: { name: tool, args: input } })),
    ];
    return {
      candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }],
      usageMetadata: tokens && { promptTokenCount: tokens.input, candidatesTokenCount: tokens.output },
    };
  },

  readAnswer(sent) {
    const events = eventsIn(sent);
    const parts = events.flatMap((event) => listAt(event, 'candidates', '0', 'content', 'parts'));
    const usage = events.flatMap((event) => valueAt(event, 'usageMetadata') ?? []).at(-1);
    return {
      text: parts.map((part) => (valueAt(part, 'thought') ? '' : textAt(part, 'text'))).join(''),
      calls: parts
        .flatMap((part) => valueAt(part, 'functionCall') ?? [])
        .map((call) => ({ tool: textAt(call, 'name'), input: objectAt(call, 'args') })),
      tokens: tokensIn(usage, ['promptTokenCount'], ['candidatesTokenCount', 'thoughtsTokenCount']),
    };
  },
  stream: (answer) => serverSentEvents([answer].flat()),
  hasEnd: (lines) => /"(?:finishReason|blockReason)"\s*:\s*"/.test(lines),
};
