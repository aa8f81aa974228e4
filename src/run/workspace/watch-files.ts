// A workspace's files are read from outside the sandbox, after an untrusted command may have changed them.
// So no link is followed out of the folder, and only plain files are opened.
import { createReadStream, lstatSync, readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileSha256 } from '../../core/digest.js';
import { errnoOf } from '../../core/errors.js';
import { isWithin } from '../../core/folders.js';
import type { Expect } from '../../core/generated/types.js';
import type { Observation, Output } from '../../core/observation.js';
import { Capture } from '../../core/process/capture.js';

type Snapshot = ReadonlyMap<string, string>;

const FOLDER = 'folder';
const EMPTY_FOLDER = 'empty folder';

/** Runs `act`, and adds what `expect` asks about the files of the workspace `dir`. */
export async function watchFiles(
  { dir, bounds }: { dir: string; bounds: string },
  expect: Expect,
  act: () => Promise<Observation>,
): Promise<Observation> {
  const before = expect.workspace === undefined ? undefined : await snapshot(dir);
  const observation = { ...(await act()) };
  if (before) observation.changed = changesBetween(before, await snapshot(dir));
  for (const path of Object.keys(expect.files ?? {})) {
    observation.files = { ...observation.files, [path]: await readState(dir, path, bounds) };
  }
  return observation;
}

/** Reads a path of the workspace `dir`, following links only as far as the folder `bounds`. */
async function readState(dir: string, path: string, bounds: string): Promise<Output | 'absent' | 'other'> {
  const target = resolve(dir, path);
  try {
    if (!isWithin(bounds, realpathSync(dirname(target)))) return 'other';
    lstatSync(target);
  } catch (error) {
    return ['ENOENT', 'ENOTDIR'].includes(errnoOf(error) ?? '') ? 'absent' : 'other';
  }
  try {
    const real = realpathSync(target);
    if (!isWithin(bounds, real) || !lstatSync(real).isFile()) return 'other';
    const capture = new Capture();
    for await (const chunk of createReadStream(real)) capture.add(chunk as Buffer);
    return capture.finish();
  } catch {
    return 'other';
  }
}

/** The state of every file, link and empty folder below `dir`. */
async function snapshot(dir: string): Promise<Snapshot> {
  const states = new Map<string, string>();
  async function visit(path: string): Promise<void> {
    const stats = lstatSync(join(dir, path));
    if (stats.isDirectory()) {
      const names = readdirSync(join(dir, path));
      states.set(path, names.length > 0 ? FOLDER : EMPTY_FOLDER);
      for (const name of names)
        await visit(path ? `${path}/${name}` : name).catch(() => states.set(join(path, name), 'unreadable'));
    } else if (stats.isSymbolicLink()) {
      states.set(path, `link to ${readlinkSync(join(dir, path))}`);
    } else {
      states.set(path, `${stats.mode} ${stats.isFile() ? await fileSha256(join(dir, path)) : ''}`);
    }
  }
  await visit('').catch(() => states.set('', 'unreadable'));
  return states;
}

/** The paths that differ. A folder is listed only if it is empty. */
function changesBetween(before: Snapshot, after: Snapshot): string[] {
  const isFolder = (state?: string): boolean => state === FOLDER || state === EMPTY_FOLDER;
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => {
      const [was, is] = [before.get(path), after.get(path)];
      if (was === is || (isFolder(was) && isFolder(is))) return false;
      return !((was === FOLDER && is === undefined) || (was === undefined && is === FOLDER));
    })
    .map((path) => path || '.')
    .sort();
}
