// Node gives a child sockets where a shell would give it pipes. On Linux a socket cannot be opened by name,
// so `echo oops > /dev/stderr` would fail in a case although it works for every user. These are real pipes.
import { spawnSync } from 'node:child_process';
import { closeSync, constants, mkdtempSync, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Pipe {
  reader: Socket;
  /** For the child. The caller closes its own copy once the child has started. */
  writeFd: number;
}

const O_PATH = 0o10000000;
const BATCH = 8;

/** Handles on unlinked FIFOs that nobody has open. */
const idle: number[] = [];
let available = process.platform === 'linux';

/** Undefined where Node's own kind has to do. */
export function openPipe(): Pipe | undefined {
  if (available && idle.length === 0) available = makeFifos();
  const handle = idle.pop();
  if (handle === undefined) return undefined;

  const path = `/proc/self/fd/${handle}`;
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const writeFd = openSync(path, constants.O_WRONLY);
  const reader = new Socket({ fd, readable: true, writable: false });
  // Without an end of file, some stray process can still write to it.
  reader.on('close', () => (reader.readableEnded ? idle.push(handle) : closeSync(handle)));
  return { reader, writeFd };
}

function makeFifos(): boolean {
  const dir = mkdtempSync(join(tmpdir(), 'proofledger-pipes-'));
  const paths = Array.from({ length: BATCH }, (_, index) => join(dir, String(index)));
  const made = spawnSync('mkfifo', paths, { env: { PATH: '/usr/bin:/bin' }, stdio: 'ignore' }).status === 0;
  if (made) idle.push(...paths.map((path) => openSync(path, O_PATH)));
  rmSync(dir, { recursive: true });
  return made;
}
