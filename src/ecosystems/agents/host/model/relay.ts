import { HarnessError, messageOf } from '../../../../core/errors.js';
import { jsonLines, textAt, valueAt } from '../../../../core/json-fields.js';
import { parseJson } from '../../../../core/json.js';
import { asker, type Endpoint, Rejection } from './endpoint.js';
import { type ModelHandler, type Exchange, refuse, type Responder, type Served } from './model-server.js';
import type { Wire } from './wire.js';

export interface Relay extends Responder {
  /** Why the model did not serve the conversation, if it did not. */
  fault(): HarnessError | undefined;
}

const STREAM = 'text/event-stream';
/** A shorter key is a stand-in, such as `none`, and masking it would garble the model's words. */
const SHORTEST_SECRET = 8;

const UNFINISHED = "gave an answer that is cut short, or is not in this host's API";

/** `deadline` is when the case's time is up. */
export function relayTo(wire: Wire, endpoint: Endpoint, deadline: number): Relay {
  const ask = asker(wire, endpoint, deadline);
  const served: Served[] = [];
  const { key = '' } = endpoint;
  const mask = (text: string): string =>
    key.length < SHORTEST_SECRET ? text : text.replaceAll(key, '[secret]');
  let failure: unknown;
  let asked = false;

  const answer: ModelHandler = async (exchange, response) => {
    // The case has already failed, and some hosts would keep retrying at the user's expense.
    if (failure !== undefined && !mayPass(failure)) return refuse(response, 400, mask(causeOf(failure)));
    const left = new AbortController();
    response.on('close', () => left.abort());
    asked ||= exchange.turn !== undefined;
    try {
      const reply = await ask(exchange, left.signal);
      const sent = { path: exchange.path, turn: exchange.turn, text: '' };
      let hasEnded = false;
      for await (const { type, text } of piecesOf(reply, wire, exchange)) {
        if (!response.headersSent) response.writeHead(200, { 'content-type': type });
        response.write(mask(text));
        sent.text += mask(text);
        // Noted at once, since a host may hang up as soon as it has read this.
        if (!hasEnded && (!exchange.turn || wire.hasEnd(text))) {
          hasEnded = true;
          served.push(sent);
        }
        if (hasEnded && exchange.turn && mayPass(failure)) failure = undefined;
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
    const answered = served.some(({ turn }) => turn);
    const cause = failure ?? (asked && !answered ? new Error('gave no answer in time') : undefined);
    return cause === undefined ? undefined : faultOf(cause, mask);
  };
  return { answer, served, fault };
}

/** A host may offer a feature, be refused, and go on without it. */
function mayPass(failure: unknown): boolean {
  return failure instanceof Rejection && failure.status === 400;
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
    const whole = wantsStream && wire.hasEnd(text) ? parseJson(text) : undefined;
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
