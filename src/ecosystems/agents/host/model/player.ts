// Plays turns that are known beforehand: those of an author's script, or those that a model once gave.
import { sha256 } from '../../../../core/digest.js';
import type { RecordedTurn, Recording } from '../../../../core/generated/types.js';
import { mapTexts } from '../../../../core/json.js';
import type { PartialCause } from '../../../../core/observation.js';
import { count } from '../../../../core/text.js';
import type { Responder, Served } from './model-server.js';
import { type Script, scriptedModel } from './scripted.js';
import type { ModelRequest, Reply, Wire } from './wire.js';

export interface Player extends Responder {
  /** Set when the host asked for a turn that there is not. */
  overrun?(): PartialCause | undefined;
  /** Set when the session fell short of the turns, given how many of its tool calls failed. */
  shortfall(failedCalls: number): PartialCause | undefined;
}

/** The folders that differ from trial to trial, by the text that stands for each in a recording. */
export type Folders = Readonly<Record<string, string>>;

/** Enough to tell a few requests apart, and too little to check a guess at a secret in one. */
const DIGEST_LENGTH = 3;

export function playScript(wire: Wire, script: readonly Reply[]): Player {
  const left = [...script];
  // A request that offers no tools is a side job of the host's, such as finding a title.
  const next: Script = ({ tools }) => (tools.length > 0 && left.shift()) || { text: 'Done.' };
  return {
    ...responder(wire, next),
    shortfall: () =>
      left.length === 0
        ? undefined
        : {
            reason: 'not-shown',
            detail: `the host ended with ${count(left.length, 'turn')} of the script still to play`,
            next: 'A `say` ends the answer to a prompt. Put it last, or give `prompt` a list with one for each.',
          },
  };
}

export function playRecording(wire: Wire, recording: Recording, folders: Folders): Player {
  const { turns: left, asides } = mapTexts(recording, (text) =>
    Object.entries(folders).reduce((filled, [mark, path]) => filled.split(mark).join(path), text),
  );
  let wasOverrun = false;
  // Subagents run side by side, so their requests may come in another order than they did.
  const player = responder(wire, (request) => {
    const { calls, has_tools, last_text } = traitsOf(request, folders);
    const fitting = left.filter(({ request: was }) => was.calls === calls && was.has_tools === has_tools);
    const turn = fitting.find(({ request: was }) => was.last_text === last_text) ?? fitting[0];
    if (turn) left.splice(left.indexOf(turn), 1);
    wasOverrun ||= !turn;
    return turn;
  });
  return {
    ...player,
    answer(exchange, response) {
      const at = exchange.turn ? -1 : asides.findIndex(({ path }) => path === exchange.path);
      if (at === -1) return player.answer(exchange, response);
      response.writeHead(200, { 'content-type': 'application/json' }).end(asides.splice(at, 1)[0]?.answer);
      return undefined;
    },
    overrun: () => (wasOverrun ? departure('the host asked for a turn that was not recorded') : undefined),
    shortfall(failedCalls) {
      if (failedCalls > recording.failed_calls)
        return departure(
          `${count(failedCalls, 'tool call')} failed, and ${recording.failed_calls} did when it was recorded`,
        );
      const unplayed = left.filter(({ request, calls }) => request.has_tools || calls.length > 0).length;
      return unplayed > 0 ? departure(`the host never asked for ${count(unplayed, 'turn')}`) : undefined;
    },
  };
}

/** What was served in a trial, in the form that `playRecording` takes. */
export function recordingOf(
  wire: Wire,
  served: readonly Served[],
  folders: Folders,
): Pick<Recording, 'turns' | 'asides'> {
  const recording = {
    turns: served.flatMap(({ turn, text }) =>
      turn ? { request: traitsOf(turn, folders), ...wire.readAnswer(text) } : [],
    ),
    asides: served.flatMap(({ turn, path, text }) => (turn ? [] : { path, answer: text })),
  };
  return mapTexts(recording, (text) => marked(text, folders));
}

function responder(wire: Wire, script: Script): Responder {
  const served: Served[] = [];
  const answer = scriptedModel(wire, script, ({ turn, path }, text) => served.push({ turn, path, text }));
  return { answer, served };
}

function traitsOf({ calls, tools, said }: ModelRequest, folders: Folders): RecordedTurn['request'] {
  const lastText = sha256(marked(said.at(-1) ?? '', folders)).slice(-DIGEST_LENGTH);
  return { calls: calls.length, has_tools: tools.length > 0, last_text: lastText };
}

function marked(text: string, folders: Folders): string {
  return Object.entries(folders).reduce((done, [mark, path]) => done.replaceAll(path, mark), text);
}

function departure(how: string): PartialCause {
  return {
    reason: 'not-shown',
    detail: `the session left its recording: ${how}`,
    next: 'Try the case on a model of your own, with `replay --model`.',
  };
}
