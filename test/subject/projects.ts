import { loadCases } from '../../src/plan/config/cases.js';
import { locateProject } from '../../src/ecosystems/project.js';
import { loadProjectSubject } from '../../src/commands/shared/load-subject.js';
import { tempFolder } from '../support/world.js';

export const CASES = 'cases: [{id: a, kind: positive, untested: x, run: x}]';
export const paths = (subject) => [...subject.files.keys()];

export async function load(t, cwd, options = {}) {
  const project = await locateProject({ cwd, ...options });
  return loadProjectSubject(project, await loadCases(project), {
    scratch: tempFolder(t),
    scripts: true,
    ...options,
  });
}

export function setVariable(t, name, value) {
  const before = process.env[name];
  process.env[name] = value;
  t.teardown(() => (before === undefined ? delete process.env[name] : (process.env[name] = before)));
}
