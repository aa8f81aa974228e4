import fc from 'fast-check';
import t from 'tap';
import { activeExtensions } from '../../../../src/ecosystems/agents/host/channels/gemini.js';
import { readListing } from '../../../../src/ecosystems/agents/host/channels/marketplace.js';
import { AGENTS } from '../../../../src/ecosystems/agents/host/known.js';
import { failureMessage } from '../../../../src/ecosystems/agents/host/failure-message.js';
import { fractionSent } from '../../../../src/ecosystems/agents/host/probe/body.js';
import { foundSkills } from '../../../../src/ecosystems/agents/host/skills.js';
import { TALKING_HOSTS } from './runs.js';

const holds = (name, ...property) =>
  t.doesNotThrow(() => fc.assert(fc.property(...property), { seed: 5, numRuns: 300 }), name);
const isText = (value) => typeof value === 'string';
const anyText = fc.string({ unit: 'binary' });

/** The words that the readers look for, so that random values get past their first test. */
const word = fc.constantFrom(
  ...`type result assistant system message content tool_use is_error mcp_servers status name role item item.completed
      turn.failed agent_message text error part data available installed id pluginId enabled errors isActive messages
      input tools contents parts functionCall functionDeclarations tool_calls namespace __proto__`.split(
    /\s+/,
  ),
);
const { value: misshapen } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(word, fc.boolean(), fc.integer(), fc.constant(null)),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(word, tie('value'), { maxKeys: 4 }),
    fc.record({
      type: word,
      message: tie('value'),
      item: tie('value'),
      part: tie('value'),
      error: tie('value'),
    }),
  ),
}));
const garbled = fc
  .array(
    fc.oneof(
      anyText,
      misshapen.map((value) => JSON.stringify(value)),
    ),
  )
  .map((lines) => lines.join('\n'));

/** What each host prints for one tool call, and for its final answer. */
const EVENTS = {
  'claude-code': [
    { type: 'assistant', message: { content: [{ type: 'tool_use' }] } },
    (result) => ({ type: 'result', result }),
  ],
  codex: [
    { type: 'item.completed', item: { type: 'command_execution' } },
    (text) => ({ type: 'item.completed', item: { type: 'agent_message', text } }),
  ],
  gemini: [{ type: 'tool_use' }, (content) => ({ type: 'message', role: 'assistant', content })],
  opencode: [{ type: 'tool_use' }, (text) => ({ type: 'text', part: { text } })],
};

for (const host of TALKING_HOSTS) {
  const { talk } = AGENTS[host];
  const [call, answerEvent] = EVENTS[host];

  holds(`${host}: any output gives a transcript`, garbled, (stdout) => {
    const { answer, toolCalls, error = '' } = talk.readOutput(stdout);
    return isText(answer) && isText(error) && Number.isInteger(toolCalls);
  });

  // An answer may itself look like an event.
  const answers = fc.oneof(anyText, fc.constant(`\n${JSON.stringify(call)}\n`));
  const ends = fc.constantFrom('\n', '\r\n', '\nWarning: {\n');
  holds(
    `${host}: the answer and the calls are read among noise`,
    answers,
    fc.nat(5),
    ends,
    (answer, calls, end) => {
      const events = [...Array.from({ length: calls }, () => call), answerEvent(answer)];
      const read = talk.readOutput(events.map((event) => JSON.stringify(event) + end).join(''));
      return read.answer === answer && read.toolCalls === calls && read.error === undefined;
    },
  );

  holds(`${host}: any request gives lists of texts`, misshapen, (body) =>
    Object.values(talk.wire.read(body)).every((list) => list.every(isText)),
  );
}

holds(
  'any listing gives lists of names',
  fc.oneof(
    garbled,
    misshapen.map((value) => JSON.stringify(value, null, 2)),
  ),
  (printed) => {
    const { available = [], installed = [] } = readListing(printed) ?? {};
    const names = [
      ...available,
      ...installed.map(({ id }) => id),
      ...(activeExtensions(printed)?.keys() ?? []),
      ...foundSkills(printed),
    ];
    return names.every(isText);
  },
);

const extensions = fc.uniqueArray(fc.record({ name: anyText, isActive: fc.boolean() }), {
  selector: ({ name }) => name,
});
holds("Gemini's list is read between warnings", extensions, (list) => {
  const read = activeExtensions(`[WARN] one\n${JSON.stringify(list, null, 2)}\n[WARN] two\n`);
  return (
    JSON.stringify([...read.keys()]) ===
    JSON.stringify(list.flatMap(({ name, isActive }) => (isActive ? [name] : [])))
  );
});

t.test('a list that is cut short is not an empty one', async (t) => {
  const cut = (value) => JSON.stringify(value, null, 2).slice(0, -9);
  t.equal(activeExtensions(cut([{ name: 'a', isActive: true }])), undefined);
  t.equal(readListing(cut({ installed: [{ id: 'a', enabled: true }] })), undefined);
});

const words = fc.array(fc.stringMatching(/^[a-z]{1,9}$/), { minLength: 1, maxLength: 40 });
holds(
  'a body is known however it is indented, and whatever fills its templates',
  words,
  words,
  anyText,
  (a, b, filling) => {
    const body = `${a.join(' ')} $ARGUMENTS ${b.join(' ')}`;
    return fractionSent(body, `\n  ${a.join('\n  ')} ${filling} ${b.join('\n  ')}\n`) === 1;
  },
);

holds('a body with one word changed is another', words, fc.nat(), (body, place) => {
  const changed = body.with(place % body.length, 'CHANGED');
  return fractionSent(body.join(' '), changed.join(' ')) === 0;
});

const crash = `file:///cli.mjs:3\nimport { glob } from 'fs';\n         ^^^^\nSyntaxError: no glob\n    at run (node:1:2)\n\nNode.js v20.0.0\n`;
t.equal(
  failureMessage({ stdout: { text: '' }, stderr: { text: crash } }),
  'SyntaxError: no glob',
  'a crash is told without its stack',
);
