import { basename, dirname, extname, resolve } from 'node:path';
import { isWithin } from '../../core/folders.js';
import { ALL_HOSTS } from '../hosts.js';
import { alwaysFaults, caseFaults } from './case-faults.js';
import { warningsInFile } from './case-warnings.js';
import type { Family, LoadedCase } from './cases.js';
import { fixtureReader, type ReadFixture } from './fixture.js';
import type { Project } from './project.js';
import { addSnapshots } from './snapshots.js';
import { errorAt, errorAtLine, type YamlFile } from './yaml-file.js';
import { validateYaml } from './yaml.js';

interface Shared {
  hosts: readonly string[];
  readFixture: ReadFixture;
}

const BUILT_IN_FAMILIES = new Set(['package', 'host']);

/** Validates the parsed case files, by their paths, and reads their fixtures. */
export async function readFamilies(
  files: ReadonlyMap<string, YamlFile>,
  project: Project,
): Promise<Family[]> {
  const {
    config: { hosts = [] },
    builtInHosts,
  } = project;
  const ownHosts = hosts.flatMap((host) => (typeof host === 'string' ? [] : host.name));
  const shared = {
    hosts: [...new Set([...builtInHosts.map(({ name }) => name), ALL_HOSTS, ...ownHosts])],
    readFixture: fixtureReader(),
  };
  const families: Family[] = [];
  for (const path of [...files.keys()].sort()) {
    const family = readFamily(path, files.get(path) as YamlFile, shared);
    for (const loaded of family.cases) await addSnapshots(loaded, path, project);
    families.push(family);
  }
  checkFamilyNames(families);
  return families;
}

function readFamily(path: string, parsed: YamlFile, { hosts, readFixture }: Shared): Family {
  const name = basename(path, extname(path));
  const dir = dirname(path);
  const file = validateYaml(parsed, 'cases');
  const lines = new Map<string, number>();

  const cases = (file.value.cases ?? []).map((source, index): LoadedCase => {
    const refuse = (keys: readonly string[], message: string, next: string): never => {
      throw errorAt(file, ['cases', index, ...keys], message, next);
    };
    const earlier = lines.get(source.id);
    if (earlier !== undefined) {
      refuse(
        ['id'],
        `duplicate id "${source.id}"; it is also on line ${earlier}`,
        'Give each case its own id.',
      );
    }
    lines.set(source.id, file.lineOf(['cases', index, 'id']));
    for (const fault of caseFaults(source, hosts)) refuse(fault.path, fault.message, fault.next);
    const { always } = file.value;
    const [unfit] = always ? alwaysFaults(always, source) : [];
    if (unfit) throw errorAt(file, ['always', ...unfit.path.slice(1)], unfit.message, unfit.next);

    const loaded = { id: `${name}/${source.id}`, source, always, line: file.lineOf(['cases', index]) };
    if (source.fixture === undefined) return loaded;
    const folder = resolve(dir, source.fixture);
    const refuseFixture = (why: string, next: string): never =>
      refuse(['fixture'], `the fixture "${source.fixture}" ${why}`, next);
    if (isWithin(folder, dir)) refuseFixture('holds this case file', 'Give the fixture a folder of its own.');
    return { ...loaded, fixture: readFixture(folder, refuseFixture) };
  });
  return { name, file: file.shownAs, cases, warnings: warningsInFile(file) };
}

function checkFamilyNames(families: readonly Family[]): void {
  const files = new Map<string, string>();
  for (const { name, file } of families) {
    const holder = BUILT_IN_FAMILIES.has(name) ? 'the built-in cases' : files.get(name);
    if (holder !== undefined) {
      const message = `the family name "${name}" is already taken by ${holder}`;
      throw errorAtLine(file, 1, message, "Rename the file: its name starts its cases' ids.");
    }
    files.set(name, file);
  }
}
