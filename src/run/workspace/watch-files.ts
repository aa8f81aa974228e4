// A workspace's files are read from outside the sandbox, after an untrusted command may have changed them.
// So no link is followed out of the folder, and only plain files are opened.
import { createReadStream, existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { dirname, join, posix, resolve } from 'node:path';
import picomatch from 'picomatch';
import { fileSha256 } from '../../core/digest.js';
import { errnoOf } from '../../core/errors.js';
import { isWithin } from '../../core/folders.js';
import type { Expect } from '../../core/generated/types.js';
import type { FileState, Observation } from '../../core/observation.js';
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
    const named = await readState(dir, path, bounds);
    // A file may have a name such as `[id].js`, so a path is a glob only if no file has that very name.
    const matches = named === 'absent' ? matchesOf(dir, path, bounds) : [];
    const isRead = typeof expect.files?.[path] === 'object';
    const states: [string, FileState][] = matches.length > 0 ? [] : [[path, named]];
    for (const match of matches) states.push([match, isRead ? await readState(dir, match, bounds) : 'other']);
    observation.files = { ...observation.files, [path]: states };
  }
  return observation;
}

/** The files, links and folders that a glob matches. A folder that cannot be read may hold one, so it counts too. */
function matchesOf(dir: string, pattern: string, bounds: string): string[] {
  const glob = posix.normalize(pattern).replace(/\/$/, '');
  const { base, isGlob } = picomatch.scan(glob, { nonegate: true, unescape: true });
  const start = isGlob ? base : '';
  if ((!isGlob && !glob.includes('\\')) || !existsSync(join(dir, start))) return [];
  if (!isWithin(bounds, realpathSync(join(dir, start)))) return [start];
  const matches = picomatch(glob, { dot: true, nonegate: true });
  const depth = glob.includes('**') ? Infinity : glob.split('/').length;
  function search(folder: string): string[] {
    try {
      return readdirSync(join(dir, folder), { withFileTypes: true }).flatMap((entry) => {
        const path = posix.join(folder, entry.name);
        const below = entry.isDirectory() && path.split('/').length < depth ? search(path) : [];
        return matches(path) && below.length === 0 ? [path] : below;
      });
    } catch (error) {
      return errnoOf(error) === 'ENOTDIR' ? [] : [folder];
    }
  }
  return search(start).sort();
}

/** Reads a path of the workspace `dir`, following links only as far as the folder `bounds`. */
async function readState(dir: string, path: string, bounds: string): Promise<FileState> {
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
