// The per-case path. It calls `spawn` itself, since execa costs more for each call than a small case does.
import { type ChildProcess, spawn } from 'node:child_process';
import { setMaxListeners } from 'node:events';
import { closeSync } from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import { HarnessError } from '../core/errors.js';
import type { Exited, Output } from '../core/observation.js';
import { Capture } from './capture.js';
import { killGroup } from './group.js';
import { openPipe } from './pipes.js';

export interface Launch {
  program: string;
  args: readonly string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Whether the caller will write to it. Otherwise it is /dev/null. */
  stdin: boolean;
  timeoutMs: number;
  signal?: AbortSignal;
}

export interface Running {
  stdin: Writable | null;
  /** For a caller that talks to the program. It is captured for `finished` either way. */
  stdout: Readable;
  /** Rejects when the program could not be started, or on abort. */
  finished: Promise<Exited>;
  /** Ends the program and all that it started. */
  stop(): void;
}

/** How long output is awaited after the exit, when a process that left the group holds it open. */
const DRAIN_MS = 500;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Starts a program in a process group of its own, which ends with it. `channels` adds sockets from fd 3 on. */
export function startProcess(launch: Launch, channels = 0): Running & { child: ChildProcess } {
  launch.signal?.throwIfAborted();
  const [out, err] = [openPipe(), openPipe()];
  let child: ChildProcess;
  try {
    child = spawn(launch.program, launch.args, {
      cwd: launch.cwd,
      env: launch.env,
      detached: process.platform !== 'win32',
      windowsHide: true,
      stdio: [
        launch.stdin ? 'pipe' : 'ignore',
        out?.writeFd ?? 'pipe',
        err?.writeFd ?? 'pipe',
        ...Array.from({ length: channels }, () => 'pipe' as const),
      ],
    });
  } finally {
    for (const pipe of [out, err]) if (pipe) closeSync(pipe.writeFd);
  }
  // A program need not read its input.
  child.stdin?.on('error', () => {});

  const stdout = out?.reader ?? (child.stdout as Readable);
  const stderr = err?.reader ?? (child.stderr as Readable);
  const stop = (): void => {
    if (child.exitCode === null && child.signalCode === null) killGroup(child.pid);
  };
  return { child, stdin: child.stdin, stdout, stop, finished: supervise(child, [stdout, stderr], launch) };
}

async function supervise(
  child: ChildProcess,
  streams: [Readable, Readable],
  launch: Launch,
): Promise<Exited> {
  const outputs = Promise.all([collect(streams[0]), collect(streams[1])]);
  const kill = (): void => killGroup(child.pid);
  let timedOut = false;
  const cancelDeadline = afterAtLeast(launch.timeoutMs, () => {
    timedOut = true;
    kill();
  });
  // Every running case listens, and Node takes more than ten listeners for a leak.
  if (launch.signal) setMaxListeners(0, launch.signal);
  launch.signal?.addEventListener('abort', kill);
  try {
    await exitOf(child, launch.program);
  } finally {
    cancelDeadline();
    launch.signal?.removeEventListener('abort', kill);
    kill();
  }

  const cancelDrain = afterAtLeast(DRAIN_MS, () => streams.forEach((stream) => stream.destroy()));
  const [stdout, stderr] = await outputs;
  cancelDrain();
  child.stdin?.destroy();
  launch.signal?.throwIfAborted();
  return { exit: child.exitCode, signal: child.signalCode ?? undefined, timedOut, stdout, stderr };
}

/** A timer that first lets the event loop catch up, so that our own busyness is never a case's timeout. */
function afterAtLeast(ms: number, act: () => void): () => void {
  let immediate: NodeJS.Immediate | undefined;
  const timer = setTimeout(() => (immediate = setImmediate(act)), Math.min(ms, LONGEST_TIMER_MS));
  return () => {
    clearTimeout(timer);
    clearImmediate(immediate);
  };
}

function exitOf(child: ChildProcess, program: string): Promise<void> {
  return new Promise((resolve, reject) => {
    child.once('exit', () => resolve());
    child.once('error', (cause) => {
      const next = `Check that ${program} is installed, and that this machine has memory and processes to spare.`;
      reject(new HarnessError(`${program} could not be started: ${cause.message}`, next, { cause }));
    });
  });
}

function collect(stream: Readable): Promise<Output> {
  const capture = new Capture();
  stream.on('data', (chunk: Buffer | string) =>
    capture.add(typeof chunk === 'string' ? Buffer.from(chunk) : chunk),
  );
  return new Promise((resolve) => stream.once('close', () => resolve(capture.finish())));
}
