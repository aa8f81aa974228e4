import { textAt } from './json.js';

/** What a model answers with: words, which end the conversation, or a call of one of the host's tools. */
export type Reply = { text: string } | { tool: string; input: Record<string, unknown> };

/** One request of a host to its model, in the same form for every wire format. */
export interface ModelRequest {
  /** Every text that the model is given, apart from the tools' definitions. */
  texts: string[];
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
  /** Such an answer as a stream of server-sent events. */
  stream(answer: unknown): string;
  /** What only an answer that came to its end holds. */
  ending: RegExp;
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
