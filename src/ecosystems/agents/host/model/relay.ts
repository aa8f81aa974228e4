import { setTimeout as sleep } from 'node:timers/promises';
import { HarnessError, messageOf } from '../../../../core/errors.js';
import { parseJson } from '../../../../core/json.js';
import { cutMiddle } from '../../../../core/text.js';
import { jsonLines, textAt, valueAt } from './json.js';
import { type ModelHandler, type Exchange, refuse } from './model-server.js';
import type { Wire } from './wire.js';

/** The one address that a prompt case can reach, and the key that it never sees. */
export interface Endpoint {
  baseUrl: string;
  key?: string;
}

export interface Relay {
  answer: ModelHandler;
  /** Why the model did not serve the conversation, if it did not. */
  fault(): HarnessError | undefined;
}

/** Of the host's headers, only those that describe the request go on. */
const PASSED_HEADER = /^(content-type|accept|user-agent|anthropic-(version|beta)|openai-beta)$/;
const STREAM = 'text/event-stream';
const BUSY = new Set([429, 500, 502, 503, 504, 529]);
const PAUSES_MS = [500, 2000];
/** A shorter key is a stand-in, such as `none`, and masking it would garble the model's words. */
const SHORTEST_SECRET = 8;

const UNFINISHED = "gave an answer that is cut short, or is not in this host's API";

class Rejection extends Error {
  readonly status: number;

  constructor(status: number, said: string) {
    super(`answered ${status}${said && `: ${cutMiddle(said.trim(), 300)}`}`);
    this.status = status;
  }
}

export function relayTo(wire: Wire, endpoint: Endpoint): Relay {
  const { key = '' } = endpoint;
  const mask = (text: string): string =>
    key.length < SHORTEST_SECRET ? text : text.replaceAll(key, '[secret]');
  let failure: unknown;
  let asked = false;
  let answered = false;

  const answer: ModelHandler = async (exchange, response) => {
    // The case has already failed, and some hosts would keep retrying at the user's expense.
    if (failure !== undefined && !mayPass(failure)) return refuse(response, 400, mask(causeOf(failure)));
    const left = new AbortController();
    response.on('close', () => left.abort());
    asked ||= exchange.turn !== undefined;
    try {
      const reply = await ask(wire, endpoint, exchange, left.signal);
      let hasEnded = false;
      for await (const { type, text } of piecesOf(reply, wire, exchange)) {
        if (!response.headersSent) response.writeHead(200, { 'content-type': type });
        response.write(mask(text));
        // Noted at once, since a host may hang up as soon as it has read this.
        hasEnded ||= exchange.turn !== undefined && wire.ending.test(text);
        answered ||= hasEnded;
        if (hasEnded && mayPass(failure)) failure = undefined;
      }
      if (exchange.turn && !hasEnded) throw new Error(UNFINISHED);
      response.end();
    } catch (error) {
      if (left.signal.aborted) return;
      if (exchange.turn) failure = error;
      // No host tries again after a 400, so the case ends at once.
      refuse(response, 400, mask(causeOf(error)));
    }
  };
  const fault = (): HarnessError | undefined => {
    const cause = failure ?? (asked && !answered ? new Error('gave no answer in time') : undefined);
    return cause === undefined ? undefined : faultOf(cause, mask);
  };
  return { answer, fault };
}

/** A host may offer a feature, be refused, and go on without it. */
function mayPass(failure: unknown): boolean {
  return failure instanceof Rejection && failure.status === 400;
}

async function ask(
  wire: Wire,
  endpoint: Endpoint,
  exchange: Exchange,
  signal: AbortSignal,
): Promise<Response> {
  const passed = Object.entries(exchange.headers).filter(([name]) => PASSED_HEADER.test(name));
  const headers = {
    ...Object.fromEntries(passed.map(([name, value]) => [name, String(value)])),
    ...(endpoint.key ? wire.keyHeaders(endpoint.key) : {}),
  };
  const url = addressOf(wire, endpoint.baseUrl, exchange.path);
  // A redirect would take the key to an address that the user never named.
  const request = { method: 'POST', headers, body: exchange.body, redirect: 'manual', signal } as const;
  for (let attempt = 0; ; attempt += 1) {
    const reply = await fetch(url, request);
    if (reply.ok) return reply;
    const rejection = new Rejection(reply.status, await reply.text());
    const pause = PAUSES_MS[attempt];
    if (pause === undefined || !BUSY.has(reply.status)) throw rejection;
    await sleep(pause, undefined, { signal });
  }
}

/** Joins them as the vendor's own client would, but never writes the version twice. */
export function addressOf(wire: Wire, baseUrl: string, path: string): string {
  const url = new URL(baseUrl);
  const base = url.pathname.replace(/\/+$/, '');
  const hasVersion = wire.versionInBase ? base !== '' : base.endsWith(wire.version);
  const [route, query] = path.split('?');
  url.pathname = `${base}${hasVersion ? '' : wire.version}${route}`;
  for (const [name, value] of new URLSearchParams(query)) url.searchParams.append(name, value);
  return url.href;
}

/** Whole lines as they come, so that a key which the endpoint echoes is never split between two pieces. */
async function* piecesOf(
  reply: Response,
  wire: Wire,
  { wantsStream }: Exchange,
): AsyncGenerator<{ type: string; text: string }> {
  const type = reply.headers.get('content-type') ?? STREAM;
  if (!reply.body || !/json|event-stream|text\/plain/.test(type))
    throw new Error(`answered with ${type}, as no model does`);
  if (!type.includes(STREAM)) {
    const text = withoutErrors(await reply.text());
    // Some endpoints cannot stream, and most hosts read nothing else.
    const whole = wantsStream && wire.ending.test(text) ? parseJson(text) : undefined;
    yield { type: wantsStream ? STREAM : type, text: whole === undefined ? text : wire.stream(whole) };
    return;
  }
  let pending = '';
  for await (const text of reply.body.pipeThrough(new TextDecoderStream())) {
    pending += text;
    const end = pending.lastIndexOf('\n') + 1;
    yield { type, text: withoutErrors(pending.slice(0, end)) };
    pending = pending.slice(end);
  }
  yield { type, text: withoutErrors(pending) };
}

/** An endpoint that fails after it began to answer says so in an event. */
function withoutErrors(lines: string): string {
  for (const event of jsonLines(lines.replaceAll(/^data:/gm, ''))) {
    const error = valueAt(event, 'error') ?? valueAt(event, 'response', 'error');
    if (error) throw new Error(`broke off its answer: ${textAt(error, 'message') || JSON.stringify(error)}`);
  }
  return lines;
}

/** fetch keeps the reason in `cause`, whose message would put the address into the record. */
function causeOf(error: unknown): string {
  if (!(error instanceof TypeError)) return messageOf(error);
  return `could not be reached (${textAt(error.cause, 'code') || error.message})`;
}

function faultOf(error: unknown, mask: (text: string) => string): HarnessError {
  const next =
    error instanceof Rejection && [401, 403].includes(error.status)
      ? 'Check that model.key_env names the variable that holds a valid key.'
      : 'Check model.name and model.base_url, and that the endpoint is up.';
  return new HarnessError(`the model's endpoint ${mask(causeOf(error))}`, next);
}

/** Whether the endpoint is on this machine, where it may be anything, a script included. */
export function isLocal({ baseUrl }: Endpoint): boolean {
  return /^(?:(?:.+\.)?localhost\.?|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f[\da-f:]+\])$/.test(
    new URL(baseUrl).hostname,
  );
}
