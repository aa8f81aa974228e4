import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { parseJsonObject } from '../../../core/json.js';
import { LIMITS } from '../../../core/limits.js';
import type { Running } from '../../../core/process/spawn.js';
import type { TrialFolder } from '../../../run/workspace/trial-folder.js';
import type { BridgeEvent, BridgeRequest } from './inside/http-bridge.js';
import type { BadOutput, Connection } from './stdio.js';

const NO_BODY = new Set([204, 205, 304]);
const turns = new Map<string, Promise<unknown>>();

/** The command that starts a server behind the bridge. */
export function bridged(trialFolder: TrialFolder, url: string, argv: readonly string[]): string[] {
  const bridge = join(trialFolder.folder('bridge'), 'http-bridge.mjs');
  copyFileSync(new URL('inside/http-bridge.js', import.meta.url), bridge);
  return ['node', bridge, url, ...argv];
}

/** Where cases share this machine's loopback, only one at a time may have the port. */
export function withPort<T>({ environment }: TrialFolder, url: string, work: () => Promise<T>): Promise<T> {
  if (environment.isolation === 'bubblewrap' && !environment.network) return work();
  const { port } = new URL(url);
  const turn = (turns.get(port) ?? Promise.resolve()).then(work, work);
  turns.set(port, turn);
  return turn;
}

/** The official Streamable HTTP transport, whose requests the bridge makes inside the sandbox. */
export class HttpConnection implements Connection {
  readonly transport: StreamableHTTPClientTransport;
  badOutput: BadOutput | undefined;
  received = 0;
  hasAnswered = false;
  isClosed = false;
  readonly #running: Running;
  readonly #listeners = new Map<number, (event: BridgeEvent) => void>();

  constructor(running: Running, url: string) {
    this.#running = running;
    this.transport = new StreamableHTTPClientTransport(new URL(url), {
      fetch: (address, init = {}) => this.#fetch(new URL(address), init),
    });
    createInterface({ input: running.stdout }).on('line', (line) => {
      const event: BridgeEvent = parseJsonObject(line) ?? {};
      if (event.portTaken) this.badOutput = { kind: 'port-taken', start: url };
      this.#listeners.get(event.id ?? -1)?.(event);
    });
    const end = (): Promise<void> => {
      this.isClosed = true;
      for (const listener of this.#listeners.values()) listener({ error: 'the server has ended' });
      return this.transport.close();
    };
    void running.finished.then(end, end);
  }

  async close(): Promise<void> {
    await this.transport.close();
    this.#running.stdin?.end();
  }

  #fetch(
    { pathname, search }: URL,
    { method = 'GET', headers, body, signal }: RequestInit,
  ): Promise<Response> {
    if (this.isClosed) return Promise.reject(new Error('the server has ended'));
    const id = this.#listeners.size;
    const plainHeaders = Object.fromEntries(new Headers(headers));
    this.#send({
      id,
      path: pathname + search,
      method,
      headers: plainHeaders,
      body: body as string | undefined,
    });
    signal?.addEventListener('abort', () => this.#send({ id, abort: true }), { once: true });

    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
    const writer = writable.getWriter();
    const ignore = (): void => {};
    let bytes = 0;
    return new Promise((resolve, reject) => {
      this.#listeners.set(id, ({ status, headers: received, base64, end, error }) => {
        if (status !== undefined && (status < 200 || status > 599))
          reject(new Error(`HTTP status ${status}`));
        else if (status !== undefined) {
          this.received++;
          resolve(new Response(NO_BODY.has(status) ? null : readable, { status, headers: received }));
        } else if (base64 !== undefined) {
          const chunk = Buffer.from(base64, 'base64');
          if ((bytes += chunk.length) > LIMITS.mcpMessageBytes) return this.#refuseOversized();
          writer.write(chunk).catch(ignore);
        } else if (end) writer.close().catch(ignore);
        else {
          reject(new Error(error));
          writer.abort(new Error(error)).catch(ignore);
        }
      });
    });
  }

  #send(request: BridgeRequest): void {
    if (this.#running.stdin?.writable) this.#running.stdin.write(`${JSON.stringify(request)}\n`);
  }

  #refuseOversized(): void {
    this.badOutput ??= { kind: 'oversized', start: '' };
    this.#running.stop();
  }
}
