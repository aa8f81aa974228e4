import { existsSync, lstatSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, resolve } from 'node:path';
import { asSnapshot } from '../../checks/snapshot.js';
import { isWithin, shownPath } from '../../core/folders.js';
import { isObject, textsOf } from '../../core/json.js';
import { readText } from '../../core/read-text.js';
import type { LoadedCase } from './cases.js';
import type { Project } from './project.js';
import { errorAtLine } from './yaml-file.js';

/** The snapshot files that a case or an `expect` names. It need not have been validated yet. */
export function snapshotNamesIn(value: unknown): string[] {
  if (!isObject(value)) return [];
  const { expect, call, stdout, stderr, response, transcript, structured, error, files } = value;
  const matchers = [stdout, stderr, response, transcript, structured, isObject(error) && error['message']];
  return [
    ...[expect, ...[call].flat()].flatMap(snapshotNamesIn),
    ...[...matchers, ...Object.values(isObject(files) ? files : {})].flatMap(
      (matcher) => textsOf(matcher).get('snapshot') ?? [],
    ),
  ];
}

/** Reads the snapshot files of a case. A missing one is left out, and fails the case when it runs. */
export async function addSnapshots(loaded: LoadedCase, caseFile: string, project: Project): Promise<void> {
  const names = [loaded.source, loaded.always].flatMap(snapshotNamesIn);
  const texts = new Map<string, string>();
  for (const name of names) {
    const fault = snapshotFault(name, caseFile, project);
    if (fault) {
      const next = 'Name a file relative to this one, such as snapshots/help.txt.';
      throw errorAtLine(
        shownPath(project.cwd, caseFile),
        loaded.line,
        `the snapshot "${name}" ${fault}`,
        next,
      );
    }
    const path = resolve(dirname(caseFile), name);
    if (existsSync(path)) texts.set(name, asSnapshot(await readText(path, shownPath(project.cwd, path))));
  }
  if (names.length > 0) loaded.snapshots = Object.fromEntries(texts);
}

/** Why this name will not do. `run --update` writes the file, so it has to lie where the cases do. */
function snapshotFault(name: string, caseFile: string, { dir, configDir }: Project): string | undefined {
  const path = resolve(dirname(caseFile), name);
  if (path === caseFile) return 'is this case file';
  const real = realPathOf(path);
  const roots = [dirname(caseFile), dir, configDir].map((folder) => realpathSync(folder));
  const isInside = real !== undefined && roots.some((root) => isWithin(root, real));
  return isAbsolute(name) || !isInside ? 'lies outside the project' : undefined;
}

/** Where a file is, or would be once written. Undefined behind a link that leads nowhere. */
function realPathOf(path: string): string | undefined {
  if (existsSync(path)) return realpathSync(path);
  const parent = realPathOf(dirname(path));
  const isLink =
    existsSync(dirname(path)) &&
    statSync(dirname(path)).isDirectory() &&
    lstatSync(path, { throwIfNoEntry: false });
  return isLink || parent === undefined ? undefined : resolve(parent, path.slice(dirname(path).length + 1));
}
