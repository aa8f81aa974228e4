import { join } from 'node:path';
import { HarnessError } from '../../core/errors.js';
import { requireOneOf } from '../../core/option-checks.js';
import { ISOLATION_CHOICES, type IsolationChoice } from '../../core/options.js';
import { invocationOf } from '../../core/process/shell.js';
import { startProcess } from '../../core/process/spawn.js';
import { killStrays } from '../../core/process/strays.js';
import { which } from '../../core/process/which.js';
import { type BubblewrapOptions, bubblewrapSandbox } from './bubblewrap.js';
import { copyLender } from './copies.js';
import type { Sandbox } from './sandbox.js';
import { leakAbove } from '../../core/scratch.js';
import { buildSystemPath } from './system-path.js';

export interface SandboxOptions {
  isolation: IsolationChoice;
  scratch: string;
  /** Folders that no case may see: the project, the ledger, the keys. */
  hidden: readonly string[];
  /** The release's own commands, which no other install may answer for. */
  commands: readonly string[];
  /** Told why `auto` fell back to the weaker level. */
  warn: (message: string) => void;
}

const PROBE_TIMEOUT_MS = 30_000;

/** Opens the level that was asked for; for `auto`, the best that works. */
export async function openSandbox({
  isolation,
  scratch,
  hidden,
  commands,
  warn,
}: SandboxOptions): Promise<Sandbox> {
  requireOneOf('isolation', isolation, ISOLATION_CHOICES);
  const dir = join(scratch, 'system');
  const path = buildSystemPath(join(dir, 'bin'), commands);
  if (isolation === 'process') return processSandbox(scratch, path);
  try {
    return await workingBubblewrap({ dir, path, hidden });
  } catch (error) {
    if (isolation === 'bubblewrap' || !(error instanceof HarnessError)) throw error;
    warn(
      `${error.message}, so this run uses process isolation, which confines neither files nor network. ${error.next}`,
    );
    return processSandbox(scratch, path);
  }
}

async function workingBubblewrap(options: Omit<BubblewrapOptions, 'bwrap' | 'launcher'>): Promise<Sandbox> {
  if (process.platform !== 'linux') {
    throw new HarnessError('bubblewrap runs only on Linux', 'For a full sandbox, run on Linux.');
  }
  const bwrap = which('bwrap');
  if (!bwrap) {
    throw new HarnessError(
      'bubblewrap is not installed',
      'Get it with `sudo apt install bubblewrap` (or dnf, pacman, apk).',
    );
  }
  let fault: string | undefined;
  // A launcher cannot work where /proc hides this process, as it does for a Node with file capabilities.
  for (const launcher of [true, false]) {
    const sandbox = bubblewrapSandbox({ ...options, bwrap, launcher });
    fault = await faultOf(sandbox);
    if (fault === undefined) return sandbox;
  }
  throw new HarnessError(
    `bubblewrap does not work here: ${fault}`,
    'It needs unprivileged user namespaces; on Ubuntu, `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`.',
  );
}

function faultOf(sandbox: Sandbox): Promise<string | undefined> {
  const probe = {
    ...invocationOf('exit 0', false),
    cwd: '/',
    env: {},
    stdin: false,
    timeoutMs: PROBE_TIMEOUT_MS,
  };
  return sandbox.start(probe, { writable: [], readable: [], network: false }).finished.then(
    ({ exit, stderr }) => (exit === 0 ? undefined : stderr.text.trim() || `exit ${exit}`),
    (error: Error) => error.message,
  );
}

function processSandbox(scratch: string, path: readonly string[]): Sandbox {
  const leak = leakAbove(scratch);
  if (leak) {
    const next = 'Set TMPDIR to a folder with nothing of the kind above it, or install bubblewrap.';
    throw new HarnessError(`${leak} lies above the temporary folder, and would leak into every case`, next);
  }
  return {
    level: 'process',
    path,
    unconfined: ['Files and network were not confined (process isolation).'],
    start: (launch) => startProcess(launch),
    lend: copyLender(join(scratch, 'copies')),
    sweep: killStrays,
  };
}
