import {
  Client,
  type ClientOptions,
  type JSONRPCErrorResponse,
  type RequestOptions,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/client';
import type { Exited } from '../../../core/observation.js';
import type { Running } from '../../../core/process/spawn.js';
import { VERSION } from '../../../core/product.js';
import type { TrialFolder } from '../../../run/workspace/trial-folder.js';
import { bridged, HttpConnection, withPort } from './http.js';
import type { ServerLaunch } from './launch.js';
import { type BadOutput, type Connection, StdioConnection } from './stdio.js';

export interface SessionOptions {
  /** The protocol version to ask for. Default: the newest that opens with `initialize`, or else a later one. */
  protocol?: string;
  /** For the server to start and answer. Default: the case's timeout. */
  answerMs?: number;
  /** For the answer to `server/discover`, which an older server may never give. */
  discoverMs?: number;
  /** How long the connection stays open after the last answer. A server that ends in that time has failed. */
  lingerMs?: number;
  /** How long the server has to end by itself once it is asked to. */
  exitMs: number;
}

/** The client's latest request, as it went over the wire. */
export interface LastRequest {
  method?: string;
  /** The server's JSON-RPC error. The client raises errors of the same form itself, so only this tells them apart. */
  error?: JSONRPCErrorResponse['error'];
}

/** One life of a server, from its start to its end. */
export interface Session<Answer> {
  launch: ServerLaunch;
  /** The version that was agreed on, or else the one that was asked for by name. */
  protocol?: string;
  /** What `talk` resolved to, or why it did not. */
  outcome: { answer: Answer } | { error: unknown; duringHandshake: boolean };
  last: LastRequest;
  exited: Exited;
  /** Whether the server ended before it was asked to. */
  endedEarly: boolean;
  /** How many messages it sent, and whether one of them was a result. */
  received: number;
  hasAnswered: boolean;
  badOutput?: BadOutput;
}

type Talk<Answer> = (client: Client, last: LastRequest) => Promise<Answer>;

/** The first version that opens with `server/discover`. It has no `initialize` and no `ping`. */
export const DISCOVER_VERSION = '2026-07-28';
/** The process has a deadline, and its end fails every request. So a request needs no deadline of its own. */
export const NO_DEADLINE: RequestOptions = { timeout: 2 ** 31 - 1 };
const MOST_PAGES = 10_000;

/** Starts a server, connects the official client, lets `talk` use it, and ends the server. */
export async function withServer<Answer>(
  trialFolder: TrialFolder,
  launch: ServerLaunch,
  options: SessionOptions,
  talk: Talk<Answer>,
): Promise<Session<Answer>> {
  const { url } = launch.server;
  const start = (protocol?: string): Promise<Session<Answer>> => {
    const run = (): Promise<Session<Answer>> =>
      runSession(trialFolder, launch, { ...options, protocol }, talk);
    return url === undefined ? run() : withPort(trialFolder, url, run);
  };
  const first = await start(options.protocol);
  if (options.protocol !== undefined || !wasRefused(first)) return first;
  // An older server may end on any first request but `initialize`, so that is tried first, in a process of its own.
  const second = await start(DISCOVER_VERSION);
  return failedHandshake(second) ? first : second;
}

export function failedHandshake({ outcome }: Session<unknown>): boolean {
  return 'error' in outcome && outcome.duringHandshake;
}

/** The server stayed up, and answered the handshake with an error. */
export function wasRefused(session: Session<unknown>): boolean {
  return failedHandshake(session) && !session.endedEarly && !session.hasAnswered;
}

async function runSession<Answer>(
  trialFolder: TrialFolder,
  launch: ServerLaunch,
  options: SessionOptions,
  talk: Talk<Answer>,
): Promise<Session<Answer>> {
  const { server, argv, cwd, env } = launch;
  const command = server.url === undefined ? argv : bridged(trialFolder, server.url, argv);
  const running = trialFolder.start(command, { cwd, env, timeoutMs: options.answerMs });
  const connection: Connection =
    server.url === undefined
      ? new StdioConnection(running, { readsPastBanner: server.detected !== undefined })
      : new HttpConnection(running, server.url);
  const client = new Client({ name: 'proofledger', version: VERSION }, clientOptions(options));
  const last: LastRequest = {
    method: options.protocol === DISCOVER_VERSION ? 'server/discover' : 'initialize',
  };
  let { protocol } = options;
  let outcome: Session<Answer>['outcome'];
  let duringHandshake = true;
  let endedEarly = false;
  try {
    await client.connect(connection.transport, NO_DEADLINE);
    duringHandshake = false;
    protocol = client.getNegotiatedProtocolVersion();
    followRequests(connection, last);
    outcome = { answer: await talk(client, last) };
    last.method = undefined;
    if (options.lingerMs !== undefined) endedEarly = await endsWithin(running, options.lingerMs);
  } catch (error) {
    outcome = { error, duringHandshake };
    endedEarly = connection.isClosed;
  }
  await connection.close();
  if (!(await endsWithin(running, options.exitMs))) running.stop();
  const exited = await running.finished;
  const { received, badOutput } = connection;
  const hasAnswered = connection.hasAnswered || !duringHandshake;
  return { launch, protocol, outcome, last, exited, endedEarly, received, hasAnswered, badOutput };
}

function clientOptions({ protocol, discoverMs }: SessionOptions): ClientOptions {
  const common = { listMaxPages: MOST_PAGES };
  if (protocol === undefined) return common;
  if (protocol === DISCOVER_VERSION) {
    return { ...common, versionNegotiation: { mode: { pin: protocol }, probe: { timeoutMs: discoverMs } } };
  }
  // The client asks for the first, and accepts any of them in return.
  return { ...common, supportedProtocolVersions: [protocol, ...SUPPORTED_PROTOCOL_VERSIONS] };
}

function followRequests({ transport }: Connection, last: LastRequest): void {
  const [send, deliver] = [transport.send.bind(transport), transport.onmessage];
  let id: unknown;
  transport.send = (message, options) => {
    if ('method' in message && 'id' in message)
      [id, last.method, last.error] = [message.id, message.method, undefined];
    return send(message, options);
  };
  // oxlint-disable-next-line unicorn/prefer-add-event-listener -- the SDK's transports have only this
  transport.onmessage = (message, extra) => {
    if ('error' in message && message.id === id) last.error = message.error;
    deliver?.(message, extra);
  };
}

function endsWithin({ finished }: Running, ms: number): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, false);
    finished.finally(() => clearTimeout(timer)).then(() => resolve(true), reject);
  });
}
