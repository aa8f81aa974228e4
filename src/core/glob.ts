import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import picomatch from 'picomatch';
import { STATE_FOLDER } from './folders.js';
import { walkFiles } from './walk.js';

const NEVER_SEARCHED = new Set(['node_modules', '.git', STATE_FOLDER]);

/** The files that a glob matches, sorted, and the folder that it starts in. All paths are absolute. */
export function expandGlob(dir: string, pattern: string): { base: string; files: string[] } {
  const { base: start, glob } = picomatch.scan(pattern, { unescape: true });
  const base = resolve(dir, start);
  const stats = statSync(base, { throwIfNoEntry: false });
  if (glob === '') return { base, files: stats?.isFile() ? [base] : [] };
  if (!stats?.isDirectory()) return { base, files: [] };
  const matches = picomatch(glob, { dot: true });
  const paths = [...walkFiles(base, (name) => NEVER_SEARCHED.has(name))].filter((path) => matches(path));
  return { base, files: paths.sort().map((path) => join(base, path)) };
}
