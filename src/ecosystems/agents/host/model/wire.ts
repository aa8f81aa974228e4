import type { ModelCall, RecordedTurn, Tokens } from '../../../../core/generated/types.js';
import { everyText, jsonLines, textAt, valueAt } from '../../../../core/json-fields.js';
import { isObject, parseJson } from '../../../../core/json.js';

/** One turn of a model. With no calls of the host's tools, it ends the answer to a prompt. */
export type Answer = Omit<RecordedTurn, 'request'>;

/** An answer, or one that is only words or only a call. */
export type Reply = Answer | { text: string } | ModelCall;

/** One request of a host to its model, in the same form for every wire format. */
export interface ModelRequest {
  /** Every text that the model is given, apart from the tools' definitions. */
  texts: string[];
  /** Of those, the words of the conversation: no system prompt, no roles and no ids. */
  said: string[];
  /** The names of the tools that the model may call. */
  tools: string[];
  /** One id for each tool call that the conversation holds so far. */
  calls: string[];
}

/** The HTTP protocol in which a host talks to its model. */
export interface Wire {
  /** The API version that starts each path, such as `/v1`. */
  version: string;
  /** Whether a base URL of this API, by custom, already ends in its version. */
  versionInBase: boolean;
  /** The paths, below the version, that ask the model for its next turn. */
  turn: RegExp;
  /** The other paths that a host needs, such as the one that counts tokens. */
  aside?: RegExp;
  /** The vendor's own endpoint. */
  defaultBaseUrl: string;
  keyHeaders(key: string): Record<string, string>;
  read(body: unknown): ModelRequest;
  /** The reply as one JSON answer. `id` is unique in the conversation. */
  write(reply: Reply, id: string): unknown;
  /** The reverse, from an answer as it was sent: streamed or in one piece. */
  readAnswer(text: string): Answer;
  /** Such an answer as a stream of server-sent events. */
  stream(answer: unknown): string;
  /** Whether these lines of an answer hold its end. */
  hasEnd(lines: string): boolean;
}

export function asAnswer(reply: Reply): Answer {
  return 'tool' in reply ? { text: '', calls: [reply] } : { calls: [], ...reply };
}

const BOOKKEEPING =
  /^(?:type|role|status|phase|id|\w+_id|cache_control|signature|thoughtSignature|encrypted_content)$/;

/** The texts of a conversation's messages, less the fields that only the API reads. */
export function wordsOf(messages: unknown): string[] {
  return everyText(messages, BOOKKEEPING);
}

/** A call's arguments, which some APIs send as JSON in a text. */
export function inputFrom(json: string): ModelCall['input'] {
  const input = parseJson(json || '{}');
  return isObject(input) ? input : json;
}

export function inputAsText(input: ModelCall['input']): string {
  return typeof input === 'string' ? input : JSON.stringify(input);
}

/** Adds up the named fields of an API's `usage`. Undefined when it has none of them. */
export function tokensIn(usage: unknown, input: string[], output: string[]): Tokens | undefined {
  const counts = (names: string[]): number[] =>
    names
      .map((name) => valueAt(usage, name))
      .filter((n): n is number => Number.isSafeInteger(n) && Number(n) >= 0);
  const sum = (names: string[]): number => counts(names).reduce((total, n) => total + n, 0);
  return counts([...input, ...output]).length > 0 ? { input: sum(input), output: sum(output) } : undefined;
}

/** The events of a stream. An answer in one piece is its own only event. */
export function eventsIn(text: string): unknown[] {
  const whole = parseJson(text);
  if (whole !== undefined) return [whole].flat();
  return text.split(/\r?\n\r?\n/).flatMap((event) => {
    const data = event
      .split('\n')
      .flatMap((line) => (line.startsWith('data:') ? line.slice('data:'.length) : []));
    return parseJson(data.join('\n')) ?? jsonLines(data.join('\n'));
  });
}

/** An event that has a `type` is named after it. */
export function serverSentEvents(events: readonly unknown[]): string {
  return events
    .map((event) => {
      const name = textAt(event, 'type');
      return `${name && `event: ${name}\n`}data: ${JSON.stringify(event)}\n\n`;
    })
    .join('');
}
