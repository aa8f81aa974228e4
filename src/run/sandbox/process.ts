import { join } from 'node:path';
import { readdirSync, readFileSync } from 'node:fs';
import { HarnessError } from '../../core/errors.js';
import { startProcess } from '../../core/process/spawn.js';
import type { SandboxDriver } from '../../core/sandbox.js';
import { leakAbove } from '../../core/scratch.js';
import { shareByCopy } from './copies.js';
import { searchedFolders } from './global-modules.js';

/** Works everywhere. A case gets its own folder and variables, but can reach any file and the network. */
export const plainProcess: SandboxDriver = {
  level: 'process',
  async open({ scratch, path }) {
    const leak = leakAbove(scratch);
    if (leak) {
      const next = 'Set TMPDIR to a folder with nothing of the kind above it, or install bubblewrap.';
      throw new HarnessError(`${leak} lies above the temporary folder, and would leak into every case`, next);
    }
    return {
      level: 'process',
      path,
      unconfined: [
        'Files and network were not confined (process isolation).',
        ...searchedFolders().map(
          (folder) => `Cases could require the packages in ${folder}, which Node searches.`,
        ),
      ],
      start: (launch) => startProcess(launch),
      shareReadOnly: shareByCopy(join(scratch, 'copies')),
      sweep: killStrays,
    };
  },
};

/**
 * Ends the processes that left their group, as a daemon does. They are known by a HOME below `folder`,
 * which only our own children were given. Only Linux shows this.
 */
function killStrays(folder: string): void {
  if (process.platform !== 'linux') return;
  const mark = `\0HOME=${folder}/`;
  for (const pid of readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
    try {
      if (`\0${readFileSync(`/proc/${pid}/environ`, 'utf8')}`.includes(mark))
        process.kill(Number(pid), 'SIGKILL');
    } catch {
      // It has ended, or it is someone else's.
    }
  }
}
