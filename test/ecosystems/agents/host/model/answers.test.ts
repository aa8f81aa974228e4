// A model's turns: read from each API, recorded, and played again.
import fc from 'fast-check';
import t from 'tap';
import { AGENTS } from '../../../../../src/ecosystems/agents/host/known.js';
import { modelServer } from '../../../../../src/ecosystems/agents/host/model/model-server.js';
import { playRecording } from '../../../../../src/ecosystems/agents/host/model/player.js';
import { serverSentEvents } from '../../../../../src/ecosystems/agents/host/model/wire.js';
import { chatCompletions } from '../../../../../src/ecosystems/agents/host/model/wires/chat-completions.js';
import { messages } from '../../../../../src/ecosystems/agents/host/model/wires/messages.js';
import { responses } from '../../../../../src/ecosystems/agents/host/model/wires/responses.js';
import { listen } from '../../../../support/servers.js';
import { TALKING_HOSTS } from '../runs.js';

const anyText = fc.string({ unit: 'binary' });
const answers = fc.record({
  text: anyText,
  calls: fc.array(fc.record({ tool: fc.constantFrom('a', 'b.c'), input: fc.record({ command: anyText }) }), {
    maxLength: 3,
  }),
  tokens: fc.record({ input: fc.nat(), output: fc.nat() }),
});

for (const host of TALKING_HOSTS) {
  const { wire } = AGENTS[host].talk;
  const isReadBack = (answer) => {
    const [whole, stream] = [
      JSON.stringify(wire.write(answer, '1'), null, 2),
      wire.stream(wire.write(answer, '1')),
    ];
    const { text, calls, tokens } = answer;
    return [whole, stream, stream.replaceAll('\n', '\r\n')].every(
      (sent) =>
        wire.hasEnd(sent) &&
        JSON.stringify(wire.readAnswer(sent)) === JSON.stringify({ text, calls, tokens }),
    );
  };
  t.doesNotThrow(
    () => fc.assert(fc.property(answers, isReadBack), { seed: 5, numRuns: 100 }),
    `${host}: an answer is read as it was written`,
  );
}

t.test('an answer that comes in many pieces', async (t) => {
  const calls = [
    { tool: 'a', input: { n: 1 } },
    { tool: 'b', input: {} },
  ];
  const delta = (index, piece) => ({ type: 'content_block_delta', index, delta: piece });
  const start = (index, block) => ({ type: 'content_block_start', index, content_block: block });
  const ofMessages = [
    {
      type: 'message_start',
      message: { content: [], usage: { input_tokens: 3, cache_read_input_tokens: 7 } },
    },
    start(0, { type: 'thinking' }),
    delta(0, { thinking: 'Hm.' }),
    start(1, { type: 'text', text: '' }),
    ...['O', 'k'].map((text) => delta(1, { text })),
    start(2, { type: 'tool_use', name: 'a', input: {} }),
    ...['{"n"', ':1}'].map((json) => delta(2, { partial_json: json })),
    start(3, { type: 'tool_use', name: 'b', input: {} }),
    { type: 'message_delta', usage: { output_tokens: 5 } },
  ];
  const ofChat = [
    { content: 'O' },
    { content: 'k', tool_calls: [{ index: 0, id: 'x', function: { name: 'a', arguments: '{"n"' } }] },
    { tool_calls: [{ index: 1, id: 'y', function: { name: 'b' } }] },
    { tool_calls: [{ index: 0, function: { arguments: ':1}' } }] },
  ].map((piece) => ({ choices: [{ delta: piece }], usage: null }));
  const usage = { choices: [], usage: { prompt_tokens: 10, completion_tokens: 5 } };
  const want = { text: 'Ok', calls, tokens: { input: 10, output: 5 } };
  t.strictSame(messages.readAnswer(serverSentEvents(ofMessages)), want);
  t.strictSame(chatCompletions.readAnswer(serverSentEvents([...ofChat, usage])), want);
});

t.test('a Responses stream that is cut after a completed item is not whole', async (t) => {
  const item = { type: 'message', status: 'completed', content: [] };
  t.equal(responses.hasEnd(serverSentEvents([{ type: 'response.output_item.done', item }])), false);
});

t.test('the kinds of a call', async (t) => {
  const rows = [
    ['claude-code', 'Bash', { command: 'cat a' }, ['exec']],
    ['claude-code', 'WebFetch', {}, ['web']],
    ['gemini', 'replace', {}, ['write']],
    ['opencode', 'write', {}, ['write']],
    ['opencode', 'skill', {}, []],
    ['codex', 'exec_command', { cmd: 'cd a && cat b' }, ['exec', 'read']],
    ['codex', 'exec_command', { cmd: 'cat > b <<E' }, ['exec']],
    ['codex', 'apply_patch', '*** Begin Patch', ['write']],
    ['codex', 'web_search', {}, ['web']],
    ['codex', 'exec', 'await tools.exec_command({cmd: "git push"}); tools.apply_patch(p)', ['exec', 'write']],
  ];
  for (const [host, tool, input, kinds] of rows)
    t.strictSame(AGENTS[host].talk.kindsOf({ tool, input }), kinds, JSON.stringify([host, tool]));
});

t.test('a recording', async (t) => {
  const turn = (calls, text) => ({ request: { calls, has_tools: true, last_text: '' }, text, calls: [] });
  const recording = {
    model: 'm',
    turns: [turn(0, 'In <at>.'), turn(1, 'Later.')],
    asides: [],
    failed_calls: 1,
  };
  const player = playRecording(messages, recording, { '<at>': '/here' });
  const url = await listen(t, modelServer(messages, 'key', player.answer).server);
  const ask = () =>
    fetch(`${url}/v1/messages`, {
      method: 'POST',
      headers: { 'x-api-key': 'key' },
      body: '{"tools":[{"name":"a"}]}',
    });
  const left = 'the session left its recording:';

  t.equal(messages.readAnswer(await (await ask()).text()).text, 'In /here.');
  t.equal(player.overrun(), undefined);
  t.equal(player.shortfall(1).detail, `${left} the host never asked for 1 turn`);
  t.equal((await ask()).status, 400, 'a turn is played once, and only at its own point');
  t.equal(player.overrun().detail, `${left} the host asked for a turn that was not recorded`);
});
