// Node starts a program by forking itself, which stops it for milliseconds and costs a quarter of a small case.
// A launcher is a shell that stays, and forks for it. It runs one script at a time.
import { spawn } from 'node:child_process';
import { closeSync, realpathSync } from 'node:fs';
import type { Socket } from 'node:net';
import { HarnessError } from '../errors.js';
import { shellQuoted } from '../text.js';
import { killGroup } from './group.js';
import { openPipe } from './pipes.js';
import { exitOf, type Running } from './spawn.js';
import { type Deadline, type Started, supervise } from './supervise.js';

export interface Reporting extends Running {
  /** What the program wrote to descriptor 4. */
  report: Promise<string>;
}

type Ending = Awaited<Started['ended']> & { report: string };

const SHELL = '/bin/sh';
/** Descriptor 3 closes when this process ends, however it ends. Then the shell's process group goes too. */
const END_WITH_US = '(read _ <&3; kill -s KILL 0) >/dev/null & exec 3<&-\n';
const LAST_LINE = /^ended (\d+)\n/m;
const IDLE_MS = 2000;

const idle = new Set<Launcher>();
let descriptors: string | undefined;

export function quoted(words: readonly string[]): string {
  return words.map(shellQuoted).join(' ');
}

/**
 * Runs a shell script that has no input, and that must leave no process behind. It starts in `/`, with no
 * environment. Undefined where there are no pipes that a launcher could open.
 */
export function launchScript(script: string, deadline: Deadline): Reporting | undefined {
  deadline.signal?.throwIfAborted();
  const out = openPipe();
  const err = out && openPipe();
  if (!out || !err) return undefined;
  descriptors ??= `${realpathSync('/proc/self')}/fd`;
  const [launcher = new Launcher()] = idle;
  let isRunning = true;
  const ending = launcher
    .run(`{ ${script}\n} 4>&1 >>${descriptors}/${out.writeFd} 2>>${descriptors}/${err.writeFd}`)
    .finally(() => {
      isRunning = false;
      closeSync(out.writeFd);
      closeSync(err.writeFd);
      launcher.rest();
    });
  const kill = (): void => (isRunning ? launcher.kill() : undefined);
  const ended = ending.then(({ exit, signal }) => ({ exit, signal }));
  const finished = supervise({ stdout: out.reader, stderr: err.reader, ended, kill }, deadline);
  const report = ending.then(
    ({ report: text }) => text,
    () => '',
  );
  return { stdin: null, stdout: out.reader, stop: kill, finished, report };
}

class Launcher {
  readonly #child = spawn(SHELL, [], {
    cwd: '/',
    env: {},
    detached: true,
    stdio: ['pipe', 'pipe', 'ignore', 'pipe'],
  });
  #job: { resolve: (ending: Ending) => void; reject: (error: unknown) => void } | undefined;
  #output = '';
  #isEnding = false;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor() {
    const { stdin, stdout, stdio } = this.#child;
    for (const channel of stdio) (channel as Socket | null)?.on('error', () => {}).unref();
    stdout?.setEncoding('utf8').on('data', (text: string) => this.#read(text));
    stdin?.write(END_WITH_US);
    exitOf(this.#child, SHELL).then(
      (ending) => (this.#isEnding ? this.#job?.resolve({ ...ending, report: '' }) : this.#fail(lostError())),
      (error: unknown) => this.#fail(error),
    );
  }

  run(script: string): Promise<Ending> {
    idle.delete(this);
    clearTimeout(this.#idleTimer);
    this.#output = '';
    this.#child.ref();
    this.#child.stdin?.write(`${script}; echo "ended $?"\n`);
    return new Promise((resolve, reject) => (this.#job = { resolve, reject }));
  }

  /** Waits a while for another script, without keeping this process alive. */
  rest(): void {
    this.#child.unref();
    if (this.#isEnding) return;
    this.#idleTimer = setTimeout(() => this.kill(), IDLE_MS).unref();
    idle.add(this);
  }

  kill(): void {
    if (!this.#isEnding) killGroup(this.#child.pid);
    this.#isEnding = true;
    idle.delete(this);
  }

  #read(text: string): void {
    this.#output += text;
    const [, exit] = LAST_LINE.exec(this.#output) ?? [];
    if (exit !== undefined) this.#job?.resolve({ exit: Number(exit), report: this.#output });
  }

  #fail(error: unknown): void {
    this.kill();
    this.#job?.reject(error);
  }
}

function lostError(): HarnessError {
  return new HarnessError(
    'the shell that starts the sandbox ended',
    'This says nothing about the release. Run again.',
  );
}
