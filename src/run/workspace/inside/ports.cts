// Runs in a sandbox, beside one command. Each command has a network of its own there, so a service's port reaches
// the other commands of its case through a Unix socket in the case's folder. The first line on stdout means "go".
import type { ListenOptions, NetConnectOpts } from 'node:net';

const fs = require('node:fs') as typeof import('node:fs');
const net = require('node:net') as typeof import('node:net');

const { folder, forward, own, isConfined } = JSON.parse(process.argv[2] ?? '') as {
  folder: string;
  /** The ports of other services, to offer on this command's loopback. */
  forward: number[];
  /** The port that this command opens, if it is a service. */
  own?: number;
  isConfined: boolean;
};
const LOOPBACK = ['127.0.0.1', '::1'];
const POLL_MS = 25;

/** Resolves once it listens, or cannot, as on ::1 without IPv6. */
function relay(from: ListenOptions, to: NetConnectOpts): Promise<unknown> {
  const server = net.createServer({ allowHalfOpen: true }, (client) => {
    const upstream = net.connect({ ...to, allowHalfOpen: true });
    client.on('error', () => upstream.destroy()).pipe(upstream);
    upstream.on('error', () => client.destroy()).pipe(client);
  });
  return new Promise((resolve) => server.on('error', resolve).listen(from, () => resolve(undefined)));
}

function answers(host: string, port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = net.connect({ host, port }, () => {
      socket.end().resume();
      resolve(true);
    });
    socket.on('error', () => resolve(false));
  });
}

async function offer(port: number): Promise<void> {
  for (;;) {
    for (const host of LOOPBACK) {
      if (!(await answers(host, port))) continue;
      if (isConfined) await relay({ path: `${port}.sock` }, { host, port });
      return fs.writeFileSync(`${port}.ready`, '');
    }
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

// The path of a socket may be only about 100 bytes long, so the sockets are named from their folder.
process.chdir(folder);
void Promise.all(
  forward.flatMap((port) => LOOPBACK.map((host) => relay({ host, port }, { path: `${port}.sock` }))),
).then(() => {
  fs.writeSync(1, '\n');
  return own === undefined ? undefined : offer(own);
});
