import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { HarnessError } from '../core/errors.js';
import type { Exited } from '../core/observation.js';
import { type Launch, type Running, startProcess } from '../process/spawn.js';
import type { Reach, Sandbox } from './sandbox.js';
import { networkMounts, readOnly, SANDBOX_UID, systemMounts } from './system-mounts.js';

const CONFINEMENT = [
  ['--unshare-all', '--unshare-user', '--die-with-parent', '--new-session'],
  ['--cap-drop', 'ALL'],
  ['--uid', SANDBOX_UID, '--gid', SANDBOX_UID],
  ['--hostname', 'sandbox'],
  ['--proc', '/proc', '--dev', '/dev'],
].flat();

export interface BubblewrapOptions {
  bwrap: string;
  /** A folder for the sandbox's own files. The first folder of `path` is in it. */
  dir: string;
  path: readonly string[];
  hidden: readonly string[];
}

export function bubblewrapSandbox({ bwrap, dir, path, hidden }: BubblewrapOptions): Sandbox {
  const system = [...systemMounts(join(dir, 'etc'), hidden), ...readOnly(dir)];

  function start(launch: Launch, reach: Reach): Running {
    const options = [
      ...CONFINEMENT,
      ...(reach.tmp ? ['--bind', reach.tmp, '/tmp'] : ['--tmpfs', '/tmp']),
      ...system,
      ...(reach.network ? ['--share-net', ...networkMounts()] : []),
      ...reach.readable.flatMap(readOnly),
      ...reach.writable.flatMap((folder) => ['--bind', folder, folder]),
      ...(reach.frozen ? readOnly(reach.frozen) : []),
      ...Object.entries(launch.env).flatMap(([name, value = '']) => ['--setenv', name, value]),
    ].concat('--remount-ro', '/', '--chdir', launch.cwd);
    if (options.some((option) => option.includes('\0'))) {
      throw new HarnessError('a variable or a path holds a NUL character', 'Remove it from the case.');
    }
    // The options go over a socket, so that no passed secret shows in a process list. bubblewrap itself
    // gets no environment, or a case's LD_PRELOAD would take effect outside the sandbox.
    const args = ['--args', '3', '--json-status-fd', '4', '--', launch.program, ...launch.args];
    const running = startProcess({ ...launch, program: bwrap, args, cwd: '/', env: {} }, 2);
    const [optionsChannel, statusChannel] = running.child.stdio.slice(3) as [Duplex, Duplex];
    optionsChannel.on('error', () => {}).end(`${options.join('\0')}\0`);
    optionsChannel.resume();
    return { ...running, finished: confirmStarted(running.finished, statusChannel) };
  }

  return {
    level: 'bubblewrap',
    path,
    unconfined: [],
    start,
    lend: (folder) => ({ path: folder, end: () => {} }),
    // The kernel ends every process of the namespace with its first.
    sweep: () => {},
  };
}

/** bubblewrap's own failure is exit 1, like a failing case. It reports an exit code only for a command that ran. */
async function confirmStarted(finished: Promise<Exited>, channel: Duplex): Promise<Exited> {
  let status = '';
  channel.on('data', (chunk: Buffer) => (status += chunk.toString()));
  const closed = new Promise((resolve) => channel.on('error', resolve).on('close', resolve));
  const exited = await finished;
  if (exited.exit !== 1) return exited;
  await closed;
  if (status.includes('"exit-code"')) return exited;
  const cause = exited.stderr.text.trim().split('\n').at(-1);
  throw new HarnessError(
    `the sandbox could not be set up (${cause})`,
    'Fix that, or use --isolation process.',
  );
}
