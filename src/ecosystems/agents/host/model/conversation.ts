import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { Exited } from '../../../../core/observation.js';
import { removeFolder } from '../../../../core/remove.js';
import type { RunOptions, TrialFolder } from '../../../../run/workspace/trial-folder.js';
import { type ModelHandler, modelServer } from './model-server.js';
import type { ModelRequest, Wire } from './wire.js';

/** Stands for the model's address in a host's arguments and variables. Only the supervisor knows the port. */
export const MODEL_ADDRESS = 'http://model.invalid';

/** A socket's path may have about 100 bytes. */
const LONGEST_SOCKET_PARENT = 60;

export interface Conversation extends Exited {
  requests: ModelRequest[];
}

export interface HostRun extends Omit<RunOptions, 'readable'> {
  argv: string[];
}

/**
 * Runs a host in the sandbox, with `answer` as its model. `runWith` is given the host's key,
 * which opens nothing but this conversation.
 */
export async function converse(
  trialFolder: TrialFolder,
  wire: Wire,
  answer: ModelHandler,
  runWith: (key: string) => HostRun,
): Promise<Conversation> {
  const key = randomUUID();
  const { server, requests } = modelServer(wire, key, answer);
  const parent = process.platform === 'win32' || tmpdir().length <= LONGEST_SOCKET_PARENT ? tmpdir() : '/tmp';
  const dir = realpathSync(mkdtempSync(join(parent, 'proofledger-')));
  try {
    const socket = process.platform === 'win32' ? `\\\\.\\pipe\\${basename(dir)}` : join(dir, 'model');
    await once(server.listen(socket), 'listening');
    const supervisor = join(dir, 'supervisor.mjs');
    copyFileSync(new URL('inside/supervisor.js', import.meta.url), supervisor);
    const { argv, ...options } = runWith(key);
    const command = ['node', supervisor, socket, MODEL_ADDRESS, ...argv];
    return { ...(await trialFolder.run(command, { ...options, readable: [dir] })), requests };
  } finally {
    server.close().closeAllConnections();
    removeFolder(dir);
  }
}

/** The texts that came after the first request, and that it did not hold. */
export function laterTexts(requests: readonly ModelRequest[]): string[] {
  const early = new Set(requests[0]?.texts);
  return [...new Set(requests.flatMap(({ texts }) => texts))].filter((text) => !early.has(text));
}
