import { setMaxListeners } from 'node:events';
import type { Readable } from 'node:stream';
import type { Exited, Output } from '../observation.js';
import { Capture } from './capture.js';

/** A program that has been started. */
export interface Started {
  stdout: Readable;
  stderr: Readable;
  ended: Promise<Pick<Exited, 'exit' | 'signal'>>;
  /** Ends the program and all that it started. It is also called once the program has ended. */
  kill: () => void;
}

export interface Deadline {
  timeoutMs: number;
  signal?: AbortSignal;
}

/** How long output is awaited after the exit, when a process that left the group holds it open. */
const DRAIN_MS = 500;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Collects a program's output, and ends it on time or on abort. */
export async function supervise(started: Started, { timeoutMs, signal }: Deadline): Promise<Exited> {
  const { kill } = started;
  const outputs = Promise.all([collect(started.stdout), collect(started.stderr)]);
  let timedOut = false;
  const cancelDeadline = afterAtLeast(timeoutMs, () => {
    timedOut = true;
    kill();
  });
  // Every running case listens, and Node takes more than ten listeners for a leak.
  if (signal) setMaxListeners(0, signal);
  signal?.addEventListener('abort', kill);
  const ending = await started.ended.finally(() => {
    cancelDeadline();
    signal?.removeEventListener('abort', kill);
    kill();
  });

  const cancelDrain = afterAtLeast(DRAIN_MS, () => {
    started.stdout.destroy();
    started.stderr.destroy();
  });
  const [stdout, stderr] = await outputs;
  cancelDrain();
  signal?.throwIfAborted();
  return { ...ending, timedOut, stdout, stderr };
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

function collect(stream: Readable): Promise<Output> {
  const capture = new Capture();
  stream.on('data', (chunk: Buffer | string) =>
    capture.add(typeof chunk === 'string' ? Buffer.from(chunk) : chunk),
  );
  return new Promise((resolve) => stream.once('close', () => resolve(capture.finish())));
}
