// A case's files, going in and coming out. They are read from outside the sandbox, after a stranger's command
// has had its way with them, so no link is followed out of the folder and only plain files are opened.
import { createHash } from 'node:crypto';
import {
  createReadStream,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { HarnessError } from '../core/errors.js';
import { isWithin } from '../core/folders.js';
import type { Expect, FixtureFile } from '../core/generated/types.js';
import type { Observation, Output } from '../core/observation.js';
import { Capture } from '../process/capture.js';

export function placeFiles(
  dir: string,
  fixture: readonly FixtureFile[],
  texts: Readonly<Record<string, string>>,
): void {
  for (const { path, base64, executable, link } of fixture) {
    const target = prepare(dir, path);
    if (link !== undefined) symlinkSync(link, target);
    else if (base64 === undefined) mkdirSync(target, { recursive: true });
    else writeFileSync(target, Buffer.from(base64, 'base64'), { mode: executable ? 0o755 : 0o644 });
  }
  for (const [path, text] of Object.entries(texts)) {
    writeFileSync(prepare(dir, path), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
}

/** Makes the parent folders of a path in the workspace, and clears its place. */
function prepare(dir: string, path: string): string {
  const target = resolve(dir, path);
  let parent = dirname(target);
  while (!lstatSync(parent, { throwIfNoEntry: false })) parent = dirname(parent);
  if (target === dir || !isWithin(dir, realpathSync(parent))) {
    throw new HarnessError(
      `the case's file ${path} would lie outside its workspace`,
      'Use a path inside it.',
    );
  }
  mkdirSync(dirname(target), { recursive: true });
  if (lstatSync(target, { throwIfNoEntry: false })?.isDirectory() === false) rmSync(target);
  return target;
}

/** Reads a path of the workspace `dir`, following links only as far as the folder `bounds`. */
async function readState(dir: string, path: string, bounds: string): Promise<Output | 'absent' | 'other'> {
  const target = resolve(dir, path);
  try {
    if (!isWithin(bounds, realpathSync(dirname(target)))) return 'other';
    lstatSync(target);
  } catch (error) {
    return ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '') ? 'absent' : 'other';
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

type Snapshot = ReadonlyMap<string, string>;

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
      states.set(path, `${stats.mode} ${stats.isFile() ? await hashFile(join(dir, path)) : ''}`);
    }
  }
  await visit('').catch(() => states.set('', 'unreadable'));
  return states;
}

const FOLDER = 'folder';
const EMPTY_FOLDER = 'empty folder';

/** The paths that differ. A folder with something in it is spoken for by what it holds. */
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

async function hashFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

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
