import { everyText, listAt, textAt, valueAt } from '../json.js';
import { serverSentEvents, type Wire } from '../wire.js';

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
    const part = 'text' in reply ? reply : { functionCall: { name: reply.tool, args: reply.input } };
    return { candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] };
  },
  stream: (answer) => serverSentEvents([answer].flat()),
  ending: /"(?:finishReason|blockReason)"\s*:\s*"/,
};
