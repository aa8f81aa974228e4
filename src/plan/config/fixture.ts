import { existsSync, lstatSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { digestOfJson } from '../../core/digest.js';
import { isWithin } from '../../core/folders.js';
import type { Digest, FixtureFile } from '../../core/generated/types.js';
import { formatLimit, LIMITS } from '../../core/limits.js';
import { walkFiles } from '../../core/walk.js';
import { remembered } from '../../core/remember.js';

export type Refuse = (why: string, next: string) => never;

export type ReadFixture = (folder: string, refuse: Refuse) => FixtureFile[];

/** Reads each folder once, however many cases share it. */
export function fixtureReader(): ReadFixture {
  const known = new Map<string, FixtureFile[]>();
  return (folder, refuse) => {
    return remembered(known, folder, () => readFixture(folder, refuse));
  };
}

/** A checkout on Windows has CRLF in its text files and no execute bits, so neither counts. A case still gets both. */
export function fixtureDigest(files: readonly FixtureFile[]): Digest {
  return digestOfJson(
    files.map(({ executable: _executable, ...file }) => {
      const bytes = Buffer.from(file.base64 ?? '', 'base64');
      if (bytes.includes(0) || !bytes.includes('\r\n')) return file;
      return { ...file, base64: btoa(bytes.toString('latin1').replaceAll('\r\n', '\n')) };
    }),
  );
}

/** Tells apart two fixtures of one plan that differ only in what `fixtureDigest` passes over. */
export function exactDigest(files: readonly FixtureFile[]): Digest {
  return digestOfJson([fixtureDigest(files), files]);
}

/** Whether a plan may have stored these files under this digest. */
export function isDigestOf(files: readonly FixtureFile[], digest: Digest): boolean {
  return [fixtureDigest, exactDigest, digestOfJson].some((digestOf) => digestOf(files) === digest);
}

function readFixture(folder: string, refuse: Refuse): FixtureFile[] {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) {
    refuse('is not a folder', 'Name a folder, relative to this file.');
  }
  return readFiles(folder, walkFiles(folder), refuse);
}

/** These files of a folder, in the form in which a plan stores them. */
export function readFiles(folder: string, paths: Iterable<string>, refuse: Refuse): FixtureFile[] {
  const root = realpathSync(folder);
  let bytes = 0;
  return [...paths].sort().map((path) => {
    const stats = lstatSync(join(root, path));
    bytes += stats.size + path.length;
    if (bytes > LIMITS.fixtureBytes) {
      const why = `is larger than the limit of ${formatLimit(LIMITS.fixtureBytes)}`;
      refuse(why, 'Trim it, or let the case make its large files.');
    }
    if (stats.isSymbolicLink()) {
      const link = readlinkSync(join(root, path));
      if (staysWithin(root, join(root, path), link)) return { path, link };
      return refuse(`has a link that leaves it: ${path}`, 'Put a copy of the target in its place.');
    }
    const base64 = readFileSync(join(root, path), 'base64');
    return stats.mode & 0o100 ? { path, base64, executable: true } : { path, base64 };
  });
}

/** It must hold wherever the fixture is copied, so a link may not climb out even to come back. */
function staysWithin(root: string, path: string, link: string): boolean {
  if (isAbsolute(link)) return false;
  let place = dirname(path);
  return link.split(/[\\/]/).every((step) => {
    place = join(place, step);
    if (existsSync(place)) place = realpathSync(place);
    return isWithin(root, place);
  });
}
