import { readdirSync, readFileSync } from 'node:fs';

/**
 * Ends the processes that left their group, as a daemon does. They are known by a HOME below `folder`,
 * which only our own children were given. Only Linux shows this.
 */
export function killStrays(folder: string): void {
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
