import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { HarnessError } from '../../../../core/errors.js';
import type { Case, HostSpec } from '../../../../core/generated/types.js';
import type { Arm, RunContext, Workspace } from '../../../../core/host.js';
import type { Observation, Output } from '../../../../core/observation.js';
import { stalled, unsupported } from '../../../../run/workspace/host.js';
import { placeFiles } from '../../../../run/workspace/place-files.js';
import { TrialFolder } from '../../../../run/workspace/trial-folder.js';
import { isFromRegistry } from '../../read/dev-dependencies.js';
import { DECLARATION_FILE } from '../../read/manifest.js';
import type { DevDependencies, Fetched } from '../fetch.js';
import { npmInstaller, unpublished } from '../install.js';
import { suiteFiles } from './layout.js';
import { unshippedImports } from './unshipped.js';

const VARIABLES = {
  // Otherwise a runner writes a missing snapshot and passes.
  CI: 'true',
  // tap fails a run that covers no file, and it counts none that is installed.
  TAP_DISABLE_COVERAGE: '1',
  TAP_ALLOW_EMPTY_COVERAGE: '1',
};

const NEEDS_COMPILING = /\.(?:[cm]?ts|[jt]sx|vue|svelte)$/;
const COMPILED_BY_RUNNER =
  'Undeclared imports in shipped files that a runner compiles, such as TypeScript: it may find them among the devDependencies.';

/** A workspace that looks like the project to its tests, with the installed release in place of the sources. */
export async function openSuite(
  context: RunContext,
  spec: HostSpec,
  testCase: Case,
  arm: Arm,
): Promise<Workspace> {
  const { fixture = '', files = {}, ...bare } = testCase;
  const alone = npmInstaller(context, spec.version);
  const { version } = await alone.npm();
  // The release is first installed as its users do it, so that its own faults are not laid on the tools.
  const dev = (await alone.installed()).failed ? undefined : devDependenciesFor(testCase, context);
  const installer = npmInstaller(context, spec.version, dev);
  const { failed, observation, modules } = await installer.installed();

  const trialFolder = await TrialFolder.open(context, bare, arm, spec.tools);
  const workspace = trialFolder.asWorkspace(version, (step) => unsupported('npm', step));
  if (failed) return stalled(workspace, observation);
  const tests = context.fixtures[fixture] ?? [];
  try {
    const placed = await suiteFiles(context.subject, trialFolder.borrow(modules), tests, arm);
    placeFiles(trialFolder.dir, placed, files);
  } catch (error) {
    await trialFolder.close();
    throw error;
  }
  trialFolder.addToPath(join(trialFolder.dir, 'node_modules/.bin'));
  trialFolder.setEnv(VARIABLES);
  trialFolder.environment.untested.push(...unpublished(context), ...(observation.untested ?? []));
  if (
    [...context.subject.files.keys()].some(
      (path) => NEEDS_COMPILING.test(path) && !DECLARATION_FILE.test(path),
    )
  )
    trialFolder.environment.untested.push(COMPILED_BY_RUNNER);

  const attachments = dev && { dependencies: listOfPackages((await installer.fetched()) as Fetched) };
  return {
    ...workspace,
    async perform(step) {
      if (step !== testCase.steps[0]) return workspace.perform(step);
      const seen = withoutColours(await workspace.perform(step));
      if (arm === 'absent') return seen;
      return { ...seen, attachments, findings: unshippedImports(context.subject, tests, seen) };
    },
  };
}

/** In CI some runners colour what they print. NO_COLOR would stop that, but would also change what is tested. */
function withoutColours({ stdout, stderr, ...rest }: Observation): Observation {
  const plain = (output?: Output): Output | undefined =>
    output && { ...output, text: stripVTControlCharacters(output.text) };
  return { ...rest, stdout: plain(stdout), stderr: plain(stderr) };
}

/** Undefined when there are none. npm gets them outside the sandbox, and a replayed plan is a stranger's. */
function devDependenciesFor({ suite }: Case, context: RunContext): DevDependencies | undefined {
  const versions = new Map(Object.entries(context.devVersions ?? {}));
  const wanted = Object.entries(suite?.dependencies ?? {})
    .filter(([name]) => context.companions.every(({ release }) => release.name !== name))
    .map(([name, declared]) => [name, versions.get(name) ?? declared] as const);
  const unfit = wanted.find(([name, specifier]) => !isFromRegistry(name, specifier));
  if (unfit) {
    const message = `the devDependency ${unfit.join('@')} names no version in a registry`;
    throw new HarnessError(message, "Install the project's dependencies, then run again.");
  }
  return wanted.length > 0 ? Object.fromEntries(wanted) : undefined;
}

/** A replay compares this list with its own, to say which package has moved since. */
function listOfPackages({ packages }: Fetched): string {
  const lines = Object.entries(packages)
    .filter(([folder]) => folder !== '')
    .map(([folder, { version }]) => `${folder.replace(/.*node_modules\//, '')}@${version}\n`);
  return [...new Set(lines)].sort().join('');
}
