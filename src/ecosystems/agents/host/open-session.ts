import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { HarnessError } from '../../../core/errors.js';
import type { Case, HostSpec } from '../../../core/generated/types.js';
import { commandLine } from '../../../core/process/shell.js';
import type { Arm, RunContext } from '../../../run/workspace/host.js';
import { installPinned } from '../../npm/host/pinned.js';
import { placeFiles } from '../../../run/workspace/place-files.js';
import { TrialFolder } from '../../../run/workspace/trial-folder.js';
import type { Agent, Program } from './agent.js';
import { Session } from './session.js';

const QUIET = { NO_COLOR: '1', DO_NOT_TRACK: '1', DISABLE_TELEMETRY: '1' };

/** The host at its pinned version, on PATH in a fresh home, with nothing of the release installed yet. */
export async function openSession(
  context: RunContext,
  agent: Agent,
  spec: HostSpec,
  testCase: Case,
  arm: Arm,
): Promise<Session> {
  const trialFolder = await TrialFolder.open(context, testCase, arm, { git: 'git --version', ...spec.tools });
  try {
    const program = await provide(trialFolder, agent.program, spec.version ?? '');
    for (const helper of agent.helpers ?? []) {
      await provide(trialFolder, helper, helper.version);
      trialFolder.environment.tools[helper.package] = helper.version;
    }
    trialFolder.setEnv({ ...QUIET, ...agent.env });
    placeFiles(trialFolder.home, [], agent.files ?? {});
    // Hosts look for skills and instructions as far up as the root of the repository that they are in.
    if (context.sandbox.level !== 'bubblewrap')
      await trialFolder.run(['git', 'init', '--quiet', trialFolder.root]);
    return new Session(spec.name, trialFolder, agent, program, testCase.plugin);
  } catch (error) {
    await trialFolder.close();
    throw error;
  }
}

/** Resolves to the argv that starts the program. */
async function provide(trialFolder: TrialFolder, program: Program, version: string): Promise<string[]> {
  const modules = await installPinned(trialFolder.context, program.package, version);
  const file = program.files.map((path) => join(modules, path)).find((path) => existsSync(path));
  if (file === undefined) {
    throw new HarnessError(
      `${program.package}@${version} has no program for ${process.platform}-${process.arch}`,
      'Pick another version with --host NAME@VERSION, or leave this host out.',
    );
  }
  const argv = /\.[cm]?js$/.test(file) ? ['node', file] : [file];
  trialFolder.show(modules);
  addCommand(trialFolder, program.command, `exec ${commandLine(argv)} "$@"`);
  return argv;
}

export function addCommand(trialFolder: TrialFolder, name: string, script: string): void {
  const bin = trialFolder.folder(`commands/${name}`);
  placeFiles(bin, [], { [name]: `#!/bin/sh\n${script}\n` });
  trialFolder.addToPath(bin);
}

/** A native program, as a package for one platform holds it. */
export function native(path: string): string {
  return process.platform === 'win32' ? `${path}.exe` : path;
}
