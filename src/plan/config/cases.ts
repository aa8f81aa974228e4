import { basename, dirname, join, resolve, sep } from 'node:path';
import type { Snapshots } from '../../checks/snapshot.js';
import { CASES_FOLDER, isWithin, shownPath } from '../../core/folders.js';
import type { CaseSource, Expect, Finding, FixtureFile, Suite } from '../../core/generated/types.js';
import { expandGlob } from '../../core/glob.js';
import { isObject } from '../../core/json.js';
import { readText } from '../../core/read-text.js';
import type { Project } from './project.js';
import { snapshotNamesIn } from './snapshots.js';
import { errorAt, type YamlFile } from './yaml-file.js';

export interface LoadedCase {
  /** FAMILY/ID. */
  id: string;
  source: CaseSource;
  line: number;
  fixture?: FixtureFile[];
  /** Set once its `suite` has been read, after the release is built. The files are then part of `fixture`. */
  suite?: Suite & { versions: Record<string, string> };
  /** The `always` of its file. */
  always?: Expect;
  /** Set when it names a snapshot. */
  snapshots?: Snapshots;
}

/** The cases of one file. */
export interface Family {
  name: string;
  /** As a message shows it. */
  file: string;
  cases: LoadedCase[];
  warnings: Finding[];
}

export interface ProjectCases {
  families: Family[];
  /** The files and folders that the cases came from, as absolute paths. */
  paths: string[];
  /** About cases that do not run, or test less than they seem to. */
  warnings: Finding[];
}

const CASE_FILE = /\.(?:ya?ml|YA?ML)$/;

export async function loadCases(project: Project): Promise<ProjectCases> {
  const { files, folders } = findCaseFiles(project);
  const others = folders.flatMap((folder) => expandGlob(folder, '**', { followLinks: true }).files);
  if (files.length + others.length === 0) return { families: [], paths: [], warnings: [] };

  const { parsed, isData } = await parseCaseFiles(files, project.cwd);
  const [{ readFamilies }, { warningsForOtherFile, warningsInFixture }] = await Promise.all([
    import('./family.js'),
    import('./case-warnings.js'),
  ]);
  const families = await readFamilies(parsed, project);
  const shown = (path: string): string => shownPath(project.cwd, path);
  const warnings = [
    ...families.flatMap((family) => family.warnings),
    ...files.filter(isData).flatMap((path) => warningsInFixture(path, shown(path))),
    // A YAML file that the config's globs leave out is left out on purpose.
    ...others
      .filter((path) => !CASE_FILE.test(path) && !isData(path))
      .flatMap((path) => warningsForOtherFile(path, shown(path))),
  ];
  const paths = files.length === 0 ? [] : [...folders, ...parsed.keys(), ...dataBeside(parsed, project.dir)];
  return { families, paths, warnings };
}

function findCaseFiles({ dir, configDir, configSource }: Project): { files: string[]; folders: string[] } {
  const globs = configSource?.value.cases;
  if (!globs) {
    const { files } = caseFilesAt(dir, `${CASES_FOLDER}/**/*.yaml`);
    return { files, folders: [join(dir, CASES_FOLDER)] };
  }
  const files = new Set<string>();
  const folders: string[] = [];
  for (const [index, glob] of globs.entries()) {
    const found = caseFilesAt(configDir, glob.replace(/^!/, ''));
    if (glob.startsWith('!')) {
      for (const path of found.files) files.delete(path);
      continue;
    }
    if (found.files.length === 0) {
      const next = 'Globs are relative to the config, as in "cases/**/*.yaml". Write cases: [] for none.';
      throw errorAt(configSource, ['cases', index], `no case file matches "${glob}"`, next);
    }
    for (const path of found.files) files.add(path);
    // Any other folder, such as src/, may hold the release as well.
    if (basename(found.base) === CASES_FOLDER && !isWithin(found.base, dir)) folders.push(found.base);
  }
  return { files: [...files].sort(), folders };
}

/** A case that is saved as .yml or .YAML, or lies in a linked folder, must not drop out without a word. */
function caseFilesAt(dir: string, glob: string): { base: string; files: string[] } {
  return expandGlob(dir, glob.replace(/\*\.ya?ml$/, '*.{yaml,yml,YAML,YML}'), { followLinks: true });
}

/** A fixture or snapshot that lies elsewhere, such as ../examples, may be part of the release as well. */
function dataBeside(files: ReadonlyMap<string, YamlFile>, projectDir: string): string[] {
  return [...files]
    .filter(([path]) => dirname(path) !== projectDir)
    .flatMap(([path, file]) => dataNamedIn(file, path).filter((folder) => isWithin(dirname(path), folder)));
}

/** A YAML file that is a snapshot, or lies in a fixture, is data. Those mostly lie below their case file, so the shallow go first. */
async function parseCaseFiles(
  files: readonly string[],
  cwd: string,
): Promise<{ parsed: Map<string, YamlFile>; isData: (path: string) => boolean }> {
  const { parseYaml } = await import('./yaml.js');
  const parsed = new Map<string, YamlFile>();
  const data = new Set<string>();
  const failures = new Map<string, unknown>();
  const isData = (path: string): boolean =>
    data.has(path) || (dirname(path) !== path && isData(dirname(path)));

  for (const path of files.toSorted((a, b) => a.split(sep).length - b.split(sep).length)) {
    if (isData(path)) continue;
    try {
      const shownAs = shownPath(cwd, path);
      const file = parseYaml(await readText(path, shownAs), shownAs);
      parsed.set(path, file);
      for (const folder of dataNamedIn(file, path)) data.add(folder);
    } catch (error) {
      failures.set(path, error);
    }
  }
  for (const [path, error] of failures) if (!isData(path)) throw error;
  return { parsed: new Map([...parsed].filter(([path]) => !isData(path))), isData };
}

/** The fixtures and snapshots of a case file that has not been validated yet. */
function dataNamedIn({ value }: YamlFile, path: string): string[] {
  if (!isObject(value)) return [];
  const cases: unknown[] = Array.isArray(value['cases']) ? value['cases'] : [];
  const fixtures = cases
    .map((source) => (isObject(source) ? source['fixture'] : undefined))
    .filter((fixture) => typeof fixture === 'string' || typeof fixture === 'number');
  return [...fixtures, ...[value['always'], ...cases].flatMap(snapshotNamesIn)]
    .map((name) => resolve(dirname(path), String(name)))
    .filter((named) => !isWithin(named, path));
}
