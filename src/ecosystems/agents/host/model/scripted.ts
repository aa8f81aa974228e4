import { type Exchange, type ModelHandler, refuse } from './model-server.js';
import type { ModelRequest, Reply, Wire } from './wire.js';

/** Decides the model's next turn. Undefined refuses the request. */
export type Script = (request: ModelRequest) => Reply | undefined;

/** A model that needs no account, because its replies are written beforehand. `onAnswer` gets each as it was sent. */
export function scriptedModel(
  wire: Wire,
  script: Script,
  onAnswer?: (exchange: Exchange, text: string) => void,
): ModelHandler {
  let turns = 0;
  return (exchange, response) => {
    if (!exchange.turn) return refuse(response, 404, 'the scripted model only takes turns');
    const reply = script(exchange.turn);
    if (!reply) return refuse(response, 400, 'the scripted model has no answer to this');
    turns += 1;
    const answer = wire.write(reply, `scripted${turns}`);
    const [type, text] = exchange.wantsStream
      ? ['text/event-stream', wire.stream(answer)]
      : ['application/json', JSON.stringify(answer)];
    onAnswer?.(exchange, text);
    response.writeHead(200, { 'content-type': type }).end(text);
  };
}

/**
 * Makes the calls one at a time, and then ends with `closing`. It goes by what the conversation
 * already holds, so a request that a host repeats gets the same reply.
 */
export function inOrder(calls: readonly Reply[], closing = 'Done.'): (request: ModelRequest) => Reply {
  return (request) => calls[request.calls.length] ?? { text: closing };
}
