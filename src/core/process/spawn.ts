// On the per-case path. It calls `spawn` itself, since execa costs more for each call than a small case does.
import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync } from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import { HarnessError } from '../errors.js';
import type { Exited } from '../observation.js';
import { killGroup } from './group.js';
import { openPipe } from './pipes.js';
import { type Deadline, type Started, supervise } from './supervise.js';

export interface Launch extends Deadline {
  program: string;
  args: readonly string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Whether the caller will write to it. Otherwise it is /dev/null. */
  stdin: boolean;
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
  const started = { stdout, stderr, ended: exitOf(child, launch.program), kill: () => killGroup(child.pid) };
  const finished = supervise(started, launch).finally(() => child.stdin?.destroy());
  return { child, stdin: child.stdin, stdout, stop, finished };
}

/** Rejects when the program could not be started. */
export function exitOf(child: ChildProcess, program: string): Started['ended'] {
  return new Promise((resolve, reject) => {
    child.once('exit', (exit, signal) => resolve({ exit, signal: signal ?? undefined }));
    child.once('error', (cause) => {
      const next = `Check that ${program} is installed, and that this machine has memory and processes to spare.`;
      reject(new HarnessError(`${program} could not be started: ${cause.message}`, next, { cause }));
    });
  });
}
