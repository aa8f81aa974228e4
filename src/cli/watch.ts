// `run --watch`. It looks at file dates and takes no events, so that it can tell a build's output from an edit.
import { lstatSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { STATE_FOLDER } from '../core/folders.js';
import type { PlaceOptions } from '../core/options.js';
import { walkFiles } from '../core/walk.js';

const PAUSE_MS = 400;
const NOT_WATCHED = ['.git', 'node_modules', STATE_FOLDER];

/** Each file's size and date, by its path. */
type Stamps = ReadonlyMap<string, string>;

/** Calls `once` now and after each change, until the signal aborts. `once` tells when it has packed the subject. */
export async function watch(
  options: PlaceOptions & { subject?: string },
  signal: AbortSignal,
  once: (onPacked: () => void) => Promise<void>,
): Promise<void> {
  const look = (): Stamps => stampsIn(placesOf(options));
  let lastBuilt: ReadonlySet<string> | undefined;
  while (!signal.aborted) {
    const before = look();
    let packed: Stamps | undefined;
    await once(() => (packed = look()));
    // A build writes the same files each time, so any other that changed while it ran was edited.
    let seen = packed ?? look();
    const built = new Set(changedPaths(before, seen));
    let isChanged = [...built].some(
      (path) => lastBuilt !== undefined && !lastBuilt.has(path) && before.has(path),
    );
    lastBuilt = new Set([...(lastBuilt ?? []), ...built]);
    // An editor or a checkout writes several files, so this waits until they have come to rest.
    while (!signal.aborted) {
      await sleep(PAUSE_MS);
      const now = look();
      const isAtRest = changedPaths(seen, now).length === 0;
      if (isAtRest && isChanged) break;
      isChanged ||= !isAtRest;
      seen = now;
    }
  }
}

/** The subject's folder, or else this one, where its cases are; and whatever else was named. */
function placesOf({ subject = '.', config }: PlaceOptions & { subject?: string }): string[] {
  const isFolder = statSync(subject, { throwIfNoEntry: false })?.isDirectory();
  const places = [subject, ...(isFolder ? [] : ['.']), ...(config === undefined ? [] : [dirname(config)])];
  return [...new Set(places.map((place) => resolve(place)))];
}

function stampsIn(places: readonly string[]): Stamps {
  const stamps = new Map<string, string>();
  for (const place of places) {
    try {
      const names = statSync(place).isFile() ? [''] : walkFiles(place, (name) => NOT_WATCHED.includes(name));
      for (const name of names) {
        const stats = lstatSync(join(place, name), { throwIfNoEntry: false });
        if (stats) stamps.set(join(place, name), `${stats.size} ${stats.mode} ${stats.mtimeMs}`);
      }
    } catch {
      // It is no path, or a folder went away while it was read. The next look sees what is left.
    }
  }
  return stamps;
}

function changedPaths(before: Stamps, after: Stamps): string[] {
  return [...new Set([...before.keys(), ...after.keys()])].filter(
    (path) => before.get(path) !== after.get(path),
  );
}
