import { createServer } from 'node:http';
import t from 'tap';
import { modelServer } from '../../../../../src/ecosystems/agents/host/model/model-server.js';
import { addressOf, isLocal } from '../../../../../src/ecosystems/agents/host/model/endpoint.js';
import { relayTo } from '../../../../../src/ecosystems/agents/host/model/relay.js';
import { generateContent } from '../../../../../src/ecosystems/agents/host/model/wires/generate-content.js';
import { messages } from '../../../../../src/ecosystems/agents/host/model/wires/messages.js';
import { responses } from '../../../../../src/ecosystems/agents/host/model/wires/responses.js';
import { listen } from '../../../../support/servers.js';

const [KEY, TOKEN] = ['the-real-key-of-the-user', 'the-key-of-the-host'];
const STREAM = { 'content-type': 'text/event-stream' };
const JSON_TYPE = { 'content-type': 'application/json' };
const END = 'data: {"type":"message_stop"}\n\n';

/** A relay to an endpoint that answers its nth request with `reply(response, n)`. */
async function relayed(t, reply) {
  const received = [];
  const endpoint = createServer((request, response) => reply(response, received.push(request)));
  const relay = relayTo(messages, { baseUrl: await listen(t, endpoint), key: KEY }, Date.now() + 600_000);
  const url = await listen(t, modelServer(messages, TOKEN, relay.answer).server);
  const post = async (path = '/v1/messages', headers = {}) => {
    const response = await fetch(url + path, {
      method: 'POST',
      body: '{"stream":true}',
      headers: { 'x-api-key': TOKEN, ...headers },
    });
    return { status: response.status, text: await response.text().catch(() => 'cut off') };
  };
  return { post, received, relay };
}

t.test("the user's key takes the place of the host's, and does not come back", async (t) => {
  const { post, received, relay } = await relayed(t, (response) => {
    response
      .writeHead(200, STREAM)
      .write(`data: ${KEY.slice(0, 9)}`, () => response.end(`${KEY.slice(9)}\n\n${END}`));
  });
  t.strictSame(await post('/v1/messages?beta=true', { cookie: 'a=b' }), {
    status: 200,
    text: `data: [secret]\n\n${END}`,
  });
  t.has(received, [{ url: '/v1/messages?beta=true', headers: { 'x-api-key': KEY } }]);
  t.notOk(received[0].headers.cookie);
  t.equal(relay.fault(), undefined);
});

t.test('only turns of the conversation go on', async (t) => {
  const { post, received } = await relayed(t, (response) => response.writeHead(200, STREAM).end());
  t.equal((await post('/v1/files')).status, 404);
  t.equal((await post('/v1/messages', { 'x-api-key': 'another' })).status, 401);
  t.strictSame(received, []);
});

t.test('a busy endpoint is asked again', async (t) => {
  const { post, relay } = await relayed(t, (response, n) =>
    response.writeHead(n === 1 ? 529 : 200, STREAM).end(END),
  );
  t.equal((await post()).status, 200);
  t.equal(relay.fault(), undefined);
});

t.test('it is asked as often as it names a time to come back', async (t) => {
  const later = ['0', new Date(0).toUTCString(), '0'];
  const { post, received } = await relayed(t, (response, n) =>
    later[n - 1]
      ? response.writeHead(429, { 'retry-after': later[n - 1] }).end()
      : response.writeHead(200, STREAM).end(END),
  );
  t.strictSame([(await post()).status, received.length], [200, 4]);
});

/** Each is the harness's fault, and is not tried again. */
const FAULTS = [
  [
    'a refusal that quotes the key',
    (response) => response.writeHead(401).end(`bad key ${KEY}`),
    '401: bad key [secret]',
  ],
  [
    'a wait that is longer than the case has',
    (response) => response.writeHead(429, { 'retry-after': '900' }).end(),
    "answered 429, and a wait of 900 s would pass the case's timeout",
  ],
  ['a redirect', (response) => response.writeHead(307, { location: '/elsewhere' }).end(), 'answered 307'],
  ['a web page', (response) => response.writeHead(200, { 'content-type': 'text/html' }).end(), 'text/html'],
  ['an empty answer', (response) => response.writeHead(200, STREAM).end(), 'cut short'],
  ['an answer with no end', (response) => response.writeHead(200, STREAM).end('data: {}\n\n'), 'cut short'],
  [
    'JSON of another kind',
    (response) => response.writeHead(200, JSON_TYPE).end('{}'),
    "not in this host's API",
  ],
  ['a dropped connection', (response) => response.destroy(), 'could not be reached'],
  [
    'an error in the middle of an answer',
    (response) => response.writeHead(200, STREAM).end('data: {"error":{"message":"overloaded"}}\n\n'),
    'broke off its answer: overloaded',
  ],
];
for (const [title, reply, message] of FAULTS) {
  t.test(title, async (t) => {
    const { post, received, relay } = await relayed(t, reply);
    t.notMatch((await post().catch(() => ({ text: 'cut off' }))).text, KEY);
    t.match(relay.fault()?.message, message);
    t.equal((await post()).status, 400, 'a host that asks again is turned away');
    t.equal(received.length, 1);
  });
}

t.test('a base URL is read as the vendor reads it', async (t) => {
  const rows = [
    [messages, '', '/messages', '/v1/messages'],
    [messages, '/v1/', '/messages', '/v1/messages'],
    [messages, '/anthropic', '/messages', '/anthropic/v1/messages'],
    [responses, '', '/responses', '/v1/responses'],
    [responses, '/openai?api-version=1', '/responses', '/openai/responses?api-version=1'],
    [
      generateContent,
      '',
      '/models/m:streamGenerateContent?alt=sse',
      '/v1beta/models/m:streamGenerateContent?alt=sse',
    ],
  ];
  const origin = 'https://example.invalid';
  for (const [wire, base, path, want] of rows)
    t.equal(addressOf(wire, origin.concat(base), path), origin.concat(want));
});

t.test('an endpoint on this machine is told apart', async (t) => {
  const local = ['localhost', 'a.localhost', '127.0.0.2:8', '127.1', '[::1]'];
  const names = [...local, 'example.invalid', 'localhost.example.invalid', '127.0.0.1.example.invalid'];
  t.strictSame(
    names.filter((name) => isLocal({ baseUrl: `http://${name}` })),
    local,
  );
});
