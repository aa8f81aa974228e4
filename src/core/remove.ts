import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';

const inBackground = new Set<Promise<void>>();

/** Removes a folder, even one in which a case has taken away its owner's permissions. */
export function removeFolder(dir: string): void {
  try {
    rmSync(dir, { recursive: true, force: true });
  } catch {
    unlock(dir);
    rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** For a folder below a scratch folder, which takes whatever is left. A disk can take milliseconds to free one. */
export function removeInBackground(dir: string): void {
  const removal = rm(dir, { recursive: true, force: true })
    .catch(() => {})
    .finally(() => inBackground.delete(removal));
  inBackground.add(removal);
}

export async function backgroundRemovals(): Promise<void> {
  await Promise.all(inBackground);
}

function unlock(dir: string): void {
  chmodSync(dir, 0o700);
  for (const entry of readdirSync(dir, { withFileTypes: true })) {
    if (entry.isDirectory()) unlock(join(dir, entry.name));
  }
}
