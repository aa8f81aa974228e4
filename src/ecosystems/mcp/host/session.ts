import { Client, ProtocolError, type RequestOptions, type Tool } from '@modelcontextprotocol/client';
import type { Exited } from '../../../core/observation.js';
import { VERSION } from '../../../core/product.js';
import type { Running } from '../../../core/process/spawn.js';
import type { TrialFolder } from '../../../run/workspace/trial-folder.js';
import type { ServerLaunch } from './launch.js';
import { type BadOutput, StrictTransport } from './transport.js';

export interface Timeouts {
  /** For the server to start and answer. Default: the case's timeout. */
  answerMs?: number;
  /** How long the connection stays open after the last answer. A server that ends in that time has failed. */
  lingerMs?: number;
  /** How long the server has to end by itself once its stdin is closed. */
  exitMs: number;
}

/** One life of a server, from its start to its end. */
export interface Session<Answer> {
  launch: ServerLaunch;
  /** What `talk` resolved to, or why it did not. */
  outcome: { answer: Answer } | { error: unknown; duringHandshake: boolean };
  exited: Exited;
  /** Whether the server ended before it was asked to. */
  endedEarly: boolean;
  /** How many messages it sent. */
  received: number;
  badOutput?: BadOutput;
}

type Talk<Answer> = (client: Client) => Promise<Answer>;

/** The process has a deadline, and its end fails every request. So a request needs no deadline of its own. */
export const NO_DEADLINE: RequestOptions = { timeout: 2 ** 31 - 1 };

/** Starts a server, connects the official client, lets `talk` use it, and ends the server. */
export async function withServer<Answer>(
  trialFolder: TrialFolder,
  launch: ServerLaunch,
  timeouts: Timeouts,
  talk: Talk<Answer>,
): Promise<Session<Answer>> {
  const first = await attempt(trialFolder, launch, timeouts, 'legacy', talk);
  if (!wasRefused(first)) return first;
  // A server that speaks only the protocol's newer revisions has no `initialize`. Older ones may end
  // on any other first request, so `initialize` is tried first, and each try has a process of its own.
  const second = await attempt(trialFolder, launch, timeouts, 'auto', talk);
  return 'error' in second.outcome && second.outcome.duringHandshake ? first : second;
}

/** A server may offer only prompts or resources, and then has no list to ask for. */
export async function toolsOf(client: Client): Promise<Tool[]> {
  return client.getServerCapabilities()?.tools ? (await client.listTools({}, NO_DEADLINE)).tools : [];
}

function wasRefused({ outcome, badOutput }: Session<unknown>): boolean {
  return (
    !badOutput && 'error' in outcome && outcome.duringHandshake && outcome.error instanceof ProtocolError
  );
}

async function attempt<Answer>(
  trialFolder: TrialFolder,
  launch: ServerLaunch,
  { answerMs, lingerMs, exitMs }: Timeouts,
  mode: 'legacy' | 'auto',
  talk: Talk<Answer>,
): Promise<Session<Answer>> {
  const running = trialFolder.start(launch.argv, { cwd: launch.cwd, env: launch.env, timeoutMs: answerMs });
  const transport = new StrictTransport(running);
  const client = new Client({ name: 'proofledger', version: VERSION }, { versionNegotiation: { mode } });
  let outcome: Session<Answer>['outcome'];
  let duringHandshake = true;
  let endedEarly = false;
  try {
    await client.connect(transport, NO_DEADLINE);
    duringHandshake = false;
    outcome = { answer: await talk(client) };
    if (lingerMs !== undefined) endedEarly = await endsWithin(running, lingerMs);
  } catch (error) {
    outcome = { error, duringHandshake };
    endedEarly = transport.isClosed;
  }
  await transport.close();
  if (!(await endsWithin(running, exitMs))) running.stop();
  const exited = await running.finished;
  return {
    launch,
    outcome,
    exited,
    endedEarly,
    received: transport.received,
    badOutput: transport.badOutput,
  };
}

function endsWithin({ finished }: Running, ms: number): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, false);
    finished.finally(() => clearTimeout(timer)).then(() => resolve(true), reject);
  });
}
