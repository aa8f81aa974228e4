// Runs inside the sandbox: node http-bridge.js URL PROGRAM [ARGUMENT...]
//
// A sandbox with no network has a loopback of its own, which only a process inside can reach. This one starts
// the server, and makes the HTTP requests that come on stdin, one line of JSON each. It writes the responses to
// stdout in the same way. It imports nothing but Node, so it needs no other file.
import { spawn } from 'node:child_process';
import { type ClientRequest, request } from 'node:http';
import { connect } from 'node:net';
import { constants } from 'node:os';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

export type BridgeRequest =
  | { id: number; path: string; method: string; headers: Record<string, string>; body?: string }
  | { id: number; abort: true };

export interface BridgeEvent {
  /** The request that it answers. */
  id?: number;
  status?: number;
  headers?: [string, string][];
  base64?: string;
  end?: true;
  error?: string;
  /** Something else listens on the port, so the server was not started. */
  portTaken?: true;
}

const CANNOT_START = 127;
/** A request that fails because the server died is reported after its death, which says more. */
const ERROR_DELAY_MS = 500;
const [address = '', program = '', ...args] = process.argv.slice(2);
const url = new URL(address);
const target = { host: url.hostname.replace(/^\[|\]$/g, ''), port: Number(url.port || 80) };
const open = new Map<number, ClientRequest>();

function emit(event: BridgeEvent): void {
  process.stdout.write(`${JSON.stringify(event)}\n`);
}

function isListening(): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(target, () => resolve(Boolean(socket.destroy()))).on('error', () =>
      resolve(false),
    );
  });
}

function forward(asked: BridgeRequest): void {
  const { id } = asked;
  if ('abort' in asked) return void open.get(id)?.destroy();
  const fail = ({ message }: Error): unknown => setTimeout(emit, ERROR_DELAY_MS, { id, error: message });
  const { path, method, headers, body } = asked;
  const outgoing = request({ ...target, path, method, headers, agent: false }, (response) => {
    const received = Object.entries(response.headers).map(([name, value]): [string, string] => [
      name,
      String(value),
    ]);
    emit({ id, status: response.statusCode, headers: received });
    response.on('data', (chunk: Buffer) => emit({ id, base64: chunk.toString('base64') }));
    response.on('end', () => emit({ id, end: true })).on('error', fail);
  });
  open.set(id, outgoing.on('error', fail).end(body));
}

function exit(code: number): void {
  process.stdout.write('', () => process.exit(code));
}

async function serve(): Promise<void> {
  // The server of the previous session may take a moment to let go of the port.
  for (let tries = 0; await isListening(); tries++) {
    if (tries === 10) return emit({ portTaken: true });
    await sleep(100);
  }
  // Over HTTP a server may log to stdout. Its stdin stays open, since some end when it closes.
  const server = spawn(program, args, { stdio: ['pipe', 2, 2] })
    .on('error', () => exit(CANNOT_START))
    .on('exit', (code, signal) => exit(code ?? 128 + (signal ? constants.signals[signal] : 0)));
  while (!(await isListening())) await sleep(50);
  for await (const line of createInterface({ input: process.stdin }))
    forward(JSON.parse(line) as BridgeRequest);
  server.kill();
}

await serve();
