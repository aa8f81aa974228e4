import { join } from 'node:path';
import { HarnessError } from '../../core/errors.js';
import { requireOneOf } from '../../core/option-checks.js';
import { ISOLATION_CHOICES, type IsolationChoice } from '../../core/options.js';
import type { Sandbox, SandboxDriver, SandboxOptions } from '../../core/sandbox.js';
import { bubblewrap } from './bubblewrap.js';
import { plainProcess } from './process.js';
import { buildSystemPath } from './system-path.js';

/** The drivers that confine files and network, the best first. The gate keeps its own list of their levels. */
const CONFINING: readonly SandboxDriver[] = [bubblewrap];

interface SandboxRequest extends Pick<SandboxOptions, 'scratch' | 'hidden'> {
  isolation: IsolationChoice;
  /** The release's own commands. No other program by one of these names is on a case's PATH. */
  commands: readonly string[];
  /** Told why `auto` fell back to process isolation. */
  warn: (message: string) => void;
}

/** Opens the level that was asked for; for `auto`, the best that works. */
export async function openSandbox({
  isolation,
  scratch,
  hidden,
  commands,
  warn,
}: SandboxRequest): Promise<Sandbox> {
  requireOneOf('isolation', isolation, ISOLATION_CHOICES);
  const dir = join(scratch, 'system');
  const options = { scratch, hidden, dir, path: buildSystemPath(join(dir, 'bin'), commands) };
  let fault: HarnessError | undefined;
  for (const driver of CONFINING.filter(({ level }) => isolation === 'auto' || isolation === level)) {
    try {
      return await driver.open(options);
    } catch (error) {
      if (isolation !== 'auto' || !(error instanceof HarnessError)) throw error;
      fault ??= error;
    }
  }
  if (fault) {
    const effect = 'this run uses process isolation, which confines neither files nor network';
    warn(`${fault.message}, so ${effect}. ${fault.next}`);
  }
  return plainProcess.open(options);
}
