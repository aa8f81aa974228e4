import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { HarnessError } from '../../../core/errors.js';
import type { Case, HostSpec } from '../../../core/generated/types.js';
import { commandLine } from '../../../core/process/shell.js';
import type { Arm, RunContext } from '../../../run/workspace/host.js';
import { installPinned } from '../../npm/host/pinned.js';
import { placeFiles } from '../../../run/workspace/place-files.js';
import { Workbench } from '../../../run/workspace/workbench.js';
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
  const bench = await Workbench.open(context, testCase, arm, { git: 'git --version', ...spec.tools });
  try {
    const program = await provide(bench, agent.program, spec.version ?? '');
    for (const helper of agent.helpers ?? []) {
      await provide(bench, helper, helper.version);
      bench.environment.tools[helper.package] = helper.version;
    }
    bench.setEnv({ ...QUIET, ...agent.env });
    placeFiles(bench.home, [], agent.files ?? {});
    // Hosts look for skills and instructions as far up as the root of the repository that they are in.
    if (context.sandbox.level !== 'bubblewrap') await bench.run(['git', 'init', '--quiet', bench.root]);
    return new Session(spec.name, bench, agent, program);
  } catch (error) {
    await bench.close();
    throw error;
  }
}

/** Resolves to the argv that starts the program. */
async function provide(bench: Workbench, program: Program, version: string): Promise<string[]> {
  const modules = await installPinned(bench.context, program.package, version);
  const file = program.files.map((path) => join(modules, path)).find((path) => existsSync(path));
  if (file === undefined) {
    throw new HarnessError(
      `${program.package}@${version} has no program for ${process.platform}-${process.arch}`,
      'Pick another version with --host NAME@VERSION, or leave this host out.',
    );
  }
  const argv = /\.[cm]?js$/.test(file) ? ['node', file] : [file];
  bench.show(modules);
  addCommand(bench, program.command, `exec ${commandLine(argv)} "$@"`);
  return argv;
}

export function addCommand(bench: Workbench, name: string, script: string): void {
  const bin = bench.folder(`commands/${name}`);
  placeFiles(bin, [], { [name]: `#!/bin/sh\n${script}\n` });
  bench.addToPath(bin);
}

/** A native program, as a package for one platform holds it. */
export function native(path: string): string {
  return process.platform === 'win32' ? `${path}.exe` : path;
}
