// Runs inside the sandbox: node supervisor.js SOCKET PLACEHOLDER PROGRAM [ARGUMENT...]
//
// A sandbox with no network has a loopback of its own, which only a process inside can listen on.
// This one hands each connection to SOCKET, where the model is, and runs the host with the
// listening address in place of PLACEHOLDER. It imports nothing but Node, so it needs no other file.
import { spawn } from 'node:child_process';
import { type AddressInfo, connect, createServer } from 'node:net';
import { constants } from 'node:os';
import { pipeline } from 'node:stream';

const CANNOT_START = 127;
const [socket = '', placeholder = '', program = '', ...args] = process.argv.slice(2);

const server = createServer((host) => pipeline(host, connect(socket), host, () => {}));

server.listen(0, '127.0.0.1', () => {
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const filled = (text = ''): string => text.replaceAll(placeholder, address);
  const env = Object.fromEntries(Object.entries(process.env).map(([name, value]) => [name, filled(value)]));
  spawn(program, args.map(filled), { env, stdio: 'inherit' })
    .on('error', (error) => {
      console.error(error.message);
      process.exit(CANNOT_START);
    })
    .on('exit', (code, signal) => process.exit(code ?? 128 + (signal ? constants.signals[signal] : 0)));
});
