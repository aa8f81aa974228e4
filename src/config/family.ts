import { resolve } from 'node:path';
import { isWithin } from '../core/folders.js';
import { caseFaults } from './case-faults.js';
import type { Family, LoadedCase } from './cases.js';
import type { ReadFixture } from './fixture.js';
import { errorAt, type YamlFile } from './yaml-file.js';
import { validateYaml } from './yaml.js';

/** Validates one parsed case file, which lies in `dir`, and reads its fixtures. */
export function readFamily(parsed: YamlFile, name: string, dir: string, readFixture: ReadFixture): Family {
  const file = validateYaml(parsed, 'cases');
  const lines = new Map<string, number>();

  const cases = (file.value.cases ?? []).map((source, index): LoadedCase => {
    const refuse = (path: readonly string[], message: string, next: string): never => {
      throw errorAt(file, ['cases', index, ...path], message, next);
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
    for (const { path, message, next } of caseFaults(source)) refuse(path, message, next);

    const loaded = { id: `${name}/${source.id}`, source, line: file.lineOf(['cases', index]) };
    if (source.fixture === undefined) return loaded;
    const folder = resolve(dir, source.fixture);
    const refuseFixture = (why: string, next: string): never =>
      refuse(['fixture'], `the fixture "${source.fixture}" ${why}`, next);
    if (isWithin(folder, dir)) refuseFixture('holds this case file', 'Give the fixture a folder of its own.');
    return { ...loaded, fixture: readFixture(folder, refuseFixture) };
  });
  return { name, file: file.shownAs, cases };
}
