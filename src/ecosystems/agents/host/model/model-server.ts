import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { messageOf } from '../../../../core/errors.js';
import { valueAt } from '../../../../core/json-fields.js';
import { parseJson } from '../../../../core/json.js';
import { LIMITS } from '../../../../core/limits.js';
import { remembered } from '../../../../core/remember.js';
import type { ModelRequest, Wire } from './wire.js';

/** A request that the host is allowed to make. */
export interface Exchange {
  /** Below the API version, with its query. */
  path: string;
  headers: IncomingMessage['headers'];
  body: Buffer;
  /** Set when it asks for the model's next turn. */
  turn?: ModelRequest;
  wantsStream: boolean;
}

/** The scripted model, or the relay to a real one. */
export type ModelHandler = (exchange: Exchange, response: ServerResponse) => Promise<void> | void;

/** An answer that a host was given, as it was sent. */
export interface Served extends Pick<Exchange, 'path' | 'turn'> {
  text: string;
}

/** A model that remembers its answers. */
export interface Responder {
  answer: ModelHandler;
  served: Served[];
}

export interface ModelServer {
  /** Not yet listening. */
  server: Server;
  /** Each turn that was asked for, in order. They are kept out of the sandbox, where nothing can edit them. */
  requests: ModelRequest[];
}

/** Serves the wire's few paths, and only to a caller that sends `token` as its key. */
export function modelServer(wire: Wire, token: string, answer: ModelHandler): ModelServer {
  const requests: ModelRequest[] = [];
  // Each request repeats the whole conversation, so a text is kept only once.
  const known = new Map<string, string>();
  const shared = (text: string): string => remembered(known, text, () => text);

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method, headers, url = '' } = incoming;
    const path = url.startsWith(wire.version) ? url.slice(wire.version.length) : '';
    const [route = ''] = path.split('?');
    const isTurn = wire.turn.test(route);
    if (method !== 'POST' || !(isTurn || wire.aside?.test(route)))
      return refuse(response, 404, 'no such path');
    if (Object.entries(wire.keyHeaders(token)).some(([name, value]) => headers[name] !== value)) {
      return refuse(response, 401, 'wrong key');
    }
    const body = await readBody(incoming);
    const asked = parseJson(body.toString());
    const read = isTurn ? wire.read(asked) : undefined;
    const turn = read && { ...read, texts: read.texts.map(shared), said: read.said.map(shared) };
    if (turn) requests.push(turn);
    const wantsStream = valueAt(asked, 'stream') === true || path.includes('alt=sse');
    await answer({ path, headers, body, turn, wantsStream }, response);
  }

  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error: unknown) => refuse(response, 400, messageOf(error)));
  });
  // A host that is busy between two turns would find its connection closed, and wait before it tries again.
  server.keepAliveTimeout = 0;
  return { server, requests };
}

export function refuse(response: ServerResponse, status: number, message: string): void {
  if (response.headersSent) {
    response.destroy();
    return;
  }
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ type: 'error', error: { type: 'invalid_request_error', message } }));
}

async function readBody(incoming: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of incoming as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > LIMITS.modelRequestBytes) throw new Error('the request is too large');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
