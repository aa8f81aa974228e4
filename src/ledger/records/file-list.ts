import { gitModeOf, type TreeFile } from '../../core/subject.js';
import { listSome } from '../../core/text.js';

/** A subject's files as a plan keeps them: each path with its git mode and blob id. */
export type FileList = Record<string, string>;

export function fileListOf(files: ReadonlyMap<string, TreeFile>): FileList {
  return Object.fromEntries(
    [...files]
      .map(([path, file]): [string, string] => [path, `${gitModeOf(file)} ${file.id}`])
      .sort(([a], [b]) => (a < b ? -1 : 1)),
  );
}

export function changedPaths(before: FileList, after: FileList): string[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])]
    .filter((path) => before[path] !== after[path])
    .sort();
}

/** "edited a.js; added b.js, c.js". */
export function describeChanges(before: FileList, after: FileList): string {
  const paths = changedPaths(before, after);
  const verbOf = (path: string): string =>
    !Object.hasOwn(before, path) ? 'added' : Object.hasOwn(after, path) ? 'edited' : 'removed';
  return ['edited', 'added', 'removed']
    .map((verb) => ({ verb, some: paths.filter((path) => verbOf(path) === verb) }))
    .filter(({ some }) => some.length > 0)
    .map(({ verb, some }) => `${verb} ${listSome(some)}`)
    .join('; ');
}
