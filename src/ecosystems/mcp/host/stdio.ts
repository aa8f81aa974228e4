import { type JSONRPCMessage, parseJSONRPCMessage, type Transport } from '@modelcontextprotocol/client';
import { parseJsonObject } from '../../../core/json.js';
import { LIMITS } from '../../../core/limits.js';
import { LineSplitter } from '../../../core/lines.js';
import type { Running } from '../../../core/process/spawn.js';

/** The first thing that a server sent and that was not a message. `start` is how it began. */
export interface BadOutput {
  kind: 'noise' | 'malformed' | 'oversized' | 'port-taken';
  start: string;
}

/** The line between the client and one running server. */
export interface Connection {
  transport: Transport;
  badOutput: BadOutput | undefined;
  /** How many messages the server has sent, and whether one of them was seen to be a result. */
  received: number;
  hasAnswered: boolean;
  /** Whether the server has ended. */
  isClosed: boolean;
  /** Asks the server to end. */
  close(): Promise<void>;
}

const RESULT = /^(?=.*"jsonrpc"\s*:)(?=.*"result"\s*:)/;
const QUOTED_BYTES = 4096;

/** MCP over a sandboxed process's stdio. The official transport ignores lines that are not JSON-RPC; this one stops. */
export class StdioConnection implements Connection, Transport {
  readonly transport: Transport = this;
  onmessage?: Transport['onmessage'];
  onclose?: () => void;
  badOutput: BadOutput | undefined;
  received = 0;
  hasAnswered = false;
  isClosed = false;
  readonly #running: Running;
  readonly #readsPastBanner: boolean;
  #isStopped = false;
  readonly #lines = new LineSplitter(LIMITS.mcpMessageBytes);

  /** Only what follows a banner tells a server that misbehaves from a command that is no server. */
  constructor(running: Running, { readsPastBanner }: { readsPastBanner: boolean }) {
    this.#readsPastBanner = readsPastBanner;
    this.#running = running;
    running.stdout.on('data', (chunk: Buffer) => this.#read(chunk));
    const end = (): void => {
      // Only a server that was stopped may have been cut off in the middle of a message.
      const { bytes, size } = this.#lines.take();
      if (size > 0 && !startsLikeMessage(bytes)) this.#refuse('noise', bytes);
      this.isClosed = true;
      this.onclose?.();
    };
    running.finished.then(end, end);
  }

  start(): Promise<void> {
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    if (this.isClosed) return Promise.reject(new Error('the server has ended'));
    this.#running.stdin?.write(`${JSON.stringify(message)}\n`);
    return Promise.resolve();
  }

  /** Asks the server to end, in the way that the protocol gives. Its stdout is still watched. */
  close(): Promise<void> {
    this.#running.stdin?.end();
    return Promise.resolve();
  }

  #read(chunk: Buffer): void {
    if (this.#isStopped) return;
    for (const { bytes, size } of this.#lines.add(chunk)) {
      if (size > LIMITS.mcpMessageBytes) this.#refuseLong(bytes);
      else this.#deliver(bytes);
      if (this.#isStopped) return;
    }
    if (this.#lines.pendingSize > LIMITS.mcpMessageBytes) this.#refuseLong(this.#lines.take().bytes);
  }

  #deliver(line: Buffer): void {
    const value = parseJsonObject(line.toString());
    if (value?.jsonrpc !== '2.0') return this.#refuse('noise', line);
    this.received++;
    this.hasAnswered ||= 'result' in value;
    // Simple servers also answer notifications. Such an answer is to no request, and clients pass over it.
    if ((value.id ?? value.method ?? null) === null) return;
    let message: JSONRPCMessage;
    try {
      message = parseJSONRPCMessage(value);
    } catch {
      return this.#refuse('malformed', line);
    }
    this.onmessage?.(message);
  }

  #refuse(kind: BadOutput['kind'], line: Buffer): void {
    const start = line.toString('utf8', 0, QUOTED_BYTES);
    this.badOutput ??= { kind, start };
    // A banner with no newline runs into the first answer.
    const holdsResult = RESULT.test(line.toString());
    this.hasAnswered ||= holdsResult;
    if (kind === 'noise' && this.#readsPastBanner && !holdsResult) return;
    this.#isStopped = true;
    this.#running.stop();
  }

  #refuseLong(line: Buffer): void {
    this.#refuse(startsLikeMessage(line) ? 'oversized' : 'noise', line);
  }
}

function startsLikeMessage(line: Buffer): boolean {
  return /^\{\s*"(?:jsonrpc|id|result|error|method|params)"/.test(line.toString('utf8', 0, 16));
}
