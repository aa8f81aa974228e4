import { existsSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import picomatch from 'picomatch';
import { isWithin, STATE_FOLDER } from './folders.js';
import { walkFiles } from './walk.js';

const NEVER_SEARCHED = new Set(['node_modules', '.git', STATE_FOLDER]);

/** The files that a glob matches, sorted, and the folder that it starts in. All paths are absolute. */
export function expandGlob(
  dir: string,
  pattern: string,
  { followLinks = false } = {},
): { base: string; files: string[] } {
  const { base: start, glob } = picomatch.scan(pattern, { unescape: true });
  const base = resolve(dir, start);
  const stats = statSync(base, { throwIfNoEntry: false });
  if (glob === '') return { base, files: stats?.isFile() ? [base] : [] };
  if (!stats?.isDirectory()) return { base, files: [] };
  const matches = picomatch(glob, { dot: true });
  const paths = (followLinks ? throughLinks(base, [realpathSync(base)]) : filesBelow(base)).filter((path) =>
    matches(path),
  );
  return { base, files: paths.sort().map((path) => join(base, path)) };
}

function filesBelow(dir: string): string[] {
  return [...walkFiles(dir, (name) => NEVER_SEARCHED.has(name))];
}

/** Also goes into linked folders, unless that would search a place twice. */
function throughLinks(dir: string, searched: string[]): string[] {
  return filesBelow(dir).flatMap((path) => {
    if (!existsSync(join(dir, path)) || !statSync(join(dir, path)).isDirectory()) return [path];
    const target = realpathSync(join(dir, path));
    if (searched.some((folder) => isWithin(folder, target) || isWithin(target, folder))) return [];
    searched.push(target);
    return throughLinks(target, searched).map((below) => `${path}/${below}`);
  });
}
