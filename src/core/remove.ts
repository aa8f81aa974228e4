import { spawn } from 'node:child_process';
import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const BATCH_MS = 500;

let batch: string[] = [];
let timer: NodeJS.Timeout | undefined;
let removing: Promise<unknown> = Promise.resolve();

/** Removes a folder, even one in which a case has taken away its owner's permissions. */
export function removeFolder(dir: string): void {
  try {
    rmSync(dir, { recursive: true, force: true });
  } catch {
    unlock(dir);
    rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
  }
}

/**
 * For a folder below a scratch folder, which takes whatever is left at its end. Removing a folder that a sandbox has
 * just had mounted takes a fifth of a small case's time, so one `rm` takes many while the next cases run.
 */
export function removeInBackground(dir: string): void {
  batch.push(dir);
  timer ??= setTimeout(removeBatch, BATCH_MS).unref();
}

/** Call this before a scratch folder goes. What still waits below it goes with it. */
export async function leaveToScratch(scratch: string): Promise<void> {
  batch = batch.filter((dir) => !dir.startsWith(scratch));
  await removing;
}

function removeBatch(): void {
  timer = undefined;
  if (batch.length === 0) return;
  const rm = spawn('rm', ['-rf', '--', ...batch], { env: { PATH: '/usr/bin:/bin' }, stdio: 'ignore' });
  batch = [];
  removing = Promise.all([
    removing,
    new Promise((resolve) => rm.once('error', resolve).once('exit', resolve)),
  ]);
}

function unlock(dir: string): void {
  chmodSync(dir, 0o700);
  for (const entry of readdirSync(dir, { withFileTypes: true })) {
    if (entry.isDirectory()) unlock(join(dir, entry.name));
  }
}
