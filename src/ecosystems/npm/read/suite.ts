// Reads a case's `suite`: the project's own tests, and what they need beside the release.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { slashedPath } from '../../../core/folders.js';
import { expandGlob } from '../../../core/glob.js';
import type { Subject } from '../../../core/subject.js';
import type { Family, LoadedCase } from '../../../plan/config/cases.js';
import { readFiles, type Refuse } from '../../../plan/config/fixture.js';
import type { Project } from '../../../plan/config/project.js';
import { errorAtLine } from '../../../plan/config/yaml-file.js';
import { devDependenciesOf } from './dev-dependencies.js';

/** Completes each case that has a `suite`. A build may write tests, so this comes after it. */
export function readSuites(families: readonly Family[], project: Project, subject: Subject): void {
  for (const family of families)
    family.cases = family.cases.map((loaded) => withSuite(loaded, family.file, project, subject));
}

export function withSuite(loaded: LoadedCase, file: string, project: Project, subject: Subject): LoadedCase {
  const { source, fixture = [], line } = loaded;
  if (source.suite === undefined) return loaded;
  const refuse: Refuse = (why, next) => {
    throw errorAtLine(file, line, `the suite of "${source.id}" ${why}`, next);
  };
  if (!subject.isNpmPackage)
    refuse('needs a release that is an npm package', 'Use `fixture` to copy tests into the workspace.');
  const paths = filesMatching(project.dir, [source.suite].flat());
  if (paths.size === 0) refuse('matches no file', "Write its globs from the project's root, as in test/**.");

  const tests = readFiles(project.dir, paths, refuse);
  const texts = tests.map(({ base64 = '' }) => atob(base64));
  const { files, ...suite } = devDependenciesOf(project, subject, [JSON.stringify(source), ...texts], refuse);
  return { ...loaded, suite, fixture: [...tests, ...files, ...fixture] };
}

/** A folder stands for all that is in it, and a glob that starts with ! takes files out again. */
function filesMatching(dir: string, globs: readonly string[]): Set<string> {
  const paths = new Set<string>();
  for (const glob of globs) {
    const pattern = glob.replace(/^!/, '');
    const isFolder = statSync(resolve(dir, pattern), { throwIfNoEntry: false })?.isDirectory();
    const { files } = isFolder ? expandGlob(resolve(dir, pattern), '**') : expandGlob(dir, pattern);
    for (const file of files) paths[glob === pattern ? 'add' : 'delete'](slashedPath(dir, file));
  }
  return paths;
}
