import { HarnessError } from '../errors.js';
import { killGroup } from './group.js';

export interface ToolOptions {
  cwd: string;
  /** Default: the user's own, without the signing key. */
  env?: NodeJS.ProcessEnv;
  input?: string | Uint8Array;
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface ToolResult {
  ok: boolean;
  timedOut: boolean;
  stdout: string;
  stderr: string;
}

export const TOOL_TIMEOUT_MS = 15 * 60_000;

/** The user's environment, without what would let another program sign in their name. */
export function userEnvironment(): NodeJS.ProcessEnv {
  const { PROOFLEDGER_KEY: _key, PROOFLEDGER_HOME: _home, ...rest } = process.env;
  return rest;
}

/**
 * Runs one of the user's own programs, such as git or npm, outside any sandbox.
 * It rejects only when the program cannot be started, or on abort.
 */
export async function runTool(
  program: string,
  args: readonly string[],
  options: ToolOptions,
): Promise<ToolResult> {
  const { execa } = await import('execa');
  options.signal?.throwIfAborted();
  const child = execa(program, args, {
    cwd: options.cwd,
    env: options.env ?? userEnvironment(),
    extendEnv: false,
    detached: process.platform !== 'win32',
    reject: false,
    ...(options.input === undefined ? { stdin: 'ignore' } : { input: options.input }),
  });
  // execa's own timeout and cancellation leave grandchildren running.
  let timedOut = false;
  const stop = (): void => killGroup(child.pid);
  const timer = setTimeout(() => {
    timedOut = true;
    stop();
  }, options.timeoutMs ?? TOOL_TIMEOUT_MS);
  options.signal?.addEventListener('abort', stop);
  const result = await child;
  clearTimeout(timer);
  options.signal?.removeEventListener('abort', stop);
  options.signal?.throwIfAborted();

  if (child.pid === undefined) {
    throw new HarnessError(
      `${program} could not be started (${result.code})`,
      `Install ${program}, and put it on your PATH.`,
    );
  }
  return { ok: !result.failed, timedOut, stdout: result.stdout, stderr: result.stderr };
}
