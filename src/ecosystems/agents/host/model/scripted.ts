import { type ModelHandler, refuse } from './model-server.js';
import type { ModelRequest, Reply, Wire } from './wire.js';

/** Decides the model's next turn. */
export type Script = (request: ModelRequest) => Reply;

/** A model that needs no account, because its replies are written beforehand. */
export function scriptedModel(wire: Wire, script: Script): ModelHandler {
  let turns = 0;
  return ({ turn }, response) => {
    if (!turn) return refuse(response, 404, 'the scripted model only takes turns');
    turns += 1;
    const events = wire.stream(wire.write(script(turn), `scripted${turns}`));
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events);
  };
}

/**
 * Makes the calls one at a time, and then ends with `closing`. It goes by what the conversation
 * already holds, so a request that a host repeats gets the same reply.
 */
export function inOrder(calls: readonly Reply[], closing = 'Done.'): Script {
  return (request) => calls[request.calls.length] ?? { text: closing };
}
