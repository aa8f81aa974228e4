import { readdirSync } from 'node:fs';
import { join } from 'node:path';

/** Every file and link below `dir`, with forward slashes and in no set order. It follows no link. */
export function* walkFiles(
  dir: string,
  skipFolder?: (name: string) => boolean,
  prefix = '',
): Generator<string> {
  for (const entry of readdirSync(join(dir, prefix), { withFileTypes: true })) {
    if (entry.isFile() || entry.isSymbolicLink()) yield prefix + entry.name;
    else if (entry.isDirectory() && !skipFolder?.(entry.name)) {
      yield* walkFiles(dir, skipFolder, `${prefix}${entry.name}/`);
    }
  }
}

/** The folders that a path with forward slashes lies in, outermost first: `a`, `a/b`. */
export function parentsOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}
