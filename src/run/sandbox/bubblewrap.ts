import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { HarnessError } from '../../core/errors.js';
import type { Exited } from '../../core/observation.js';
import { launchScript, quoted, type Reporting } from '../../core/process/launcher.js';
import { invocationOf } from '../../core/process/shell.js';
import { findNpm } from '../../core/process/npm.js';
import { type Launch, type Running, startProcess } from '../../core/process/spawn.js';
import { which } from '../../core/process/which.js';
import type { Reach, Sandbox, SandboxDriver, SandboxOptions } from '../../core/sandbox.js';
import { networkMounts, readOnly, SANDBOX_UID, systemMounts } from './system-mounts.js';

const CONFINEMENT = [
  ['--unshare-all', '--unshare-user', '--die-with-parent', '--new-session'],
  ['--cap-drop', 'ALL'],
  ['--uid', SANDBOX_UID, '--gid', SANDBOX_UID],
  ['--hostname', 'sandbox'],
  ['--proc', '/proc', '--dev', '/dev'],
].flat();

/** What a launcher's shell adds to an empty environment. */
const SHELL_VARIABLES = ['PWD', 'OLDPWD', 'SHLVL', '_'].flatMap((name) => ['--unsetenv', name]);

const PROBE_TIMEOUT_MS = 30_000;

export const bubblewrap: SandboxDriver = { level: 'bubblewrap', open };

async function open(options: SandboxOptions): Promise<Sandbox> {
  if (process.platform !== 'linux') {
    throw new HarnessError('bubblewrap runs only on Linux', 'For a full sandbox, run on Linux.');
  }
  const bwrap = which('bwrap');
  if (!bwrap) {
    throw new HarnessError(
      'bubblewrap is not installed',
      'Get it with `sudo apt install bubblewrap` (or dnf, pacman, apk).',
    );
  }
  let fault: string | undefined;
  // A launcher cannot work where /proc hides this process, as it does for a Node with file capabilities.
  for (const launcher of [true, false]) {
    const sandbox = sandboxOf(bwrap, launcher, options);
    fault = await faultOf(sandbox);
    if (fault === undefined) return sandbox;
  }
  throw new HarnessError(
    `bubblewrap does not work here: ${fault}`,
    'It needs unprivileged user namespaces; on Ubuntu, `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`.',
  );
}

function faultOf(sandbox: Sandbox): Promise<string | undefined> {
  const probe = {
    ...invocationOf('exit 0'),
    cwd: '/',
    env: {},
    stdin: false,
    timeoutMs: PROBE_TIMEOUT_MS,
  };
  return sandbox.start(probe, { writable: [], readable: [], network: false }).finished.then(
    ({ exit, stderr }) => (exit === 0 ? undefined : stderr.text.trim() || `exit ${exit}`),
    (error: Error) => error.message,
  );
}

/** With `launcher`, a command without input is started by a shell that stays running, which is quicker. */
function sandboxOf(bwrap: string, launcher: boolean, { dir, path, hidden }: SandboxOptions): Sandbox {
  const system = [...systemMounts(join(dir, 'etc'), hidden), ...readOnly(dir)];
  // The system shows npm already, and Debian's as a link, on which nothing can be mounted.
  const npm = findNpm()?.dir;

  function start(launch: Launch, reach: Reach): Running {
    const options = [
      ...CONFINEMENT,
      ...SHELL_VARIABLES,
      ...(reach.tmp ? ['--bind', reach.tmp, '/tmp'] : ['--tmpfs', '/tmp']),
      ...system,
      ...(reach.network ? ['--share-net', ...networkMounts()] : []),
      ...reach.readable.filter((folder) => folder !== npm).flatMap(readOnly),
      ...reach.writable.flatMap((folder) => ['--bind', folder, folder]),
      ...(reach.frozen ? readOnly(reach.frozen) : []),
      ...Object.entries(launch.env).flatMap(([name, value = '']) => ['--setenv', name, value]),
    ].concat('--remount-ro', '/', '--chdir', launch.cwd);
    const args = ['--args', '3', '--json-status-fd', '4', '--', launch.program, ...launch.args];
    if ([...options, ...args].some((word) => word.includes('\0'))) {
      throw new HarnessError(
        'a command, a variable or a path holds a NUL character',
        'Remove it from the case.',
      );
    }
    // The options go in on a descriptor, so that no passed secret shows in a process list. bubblewrap itself
    // gets no environment, or a case's LD_PRELOAD would take effect outside the sandbox.
    const outer = { ...launch, program: bwrap, args, cwd: '/', env: {} };
    const running =
      (launcher && !launch.stdin && startByLauncher(outer, options)) || startDirectly(outer, options);
    return { ...running, finished: confirmStarted(running) };
  }

  return {
    level: 'bubblewrap',
    path,
    unconfined: [],
    start,
    shareReadOnly: (folder) => ({ path: folder, release: () => {} }),
    // When a sandbox's first process ends, the kernel ends all its others.
    sweep: () => {},
  };
}

/** printf is built into the shell, so the options, which may hold secrets, show in no process list. */
function startByLauncher(launch: Launch, options: readonly string[]): Reporting | undefined {
  const command = quoted([launch.program, ...launch.args]);
  return launchScript(`printf '%s\\0' ${quoted(options)} | ${command} 3<&0 </dev/null`, launch);
}

function startDirectly(launch: Launch, options: readonly string[]): Reporting {
  const running = startProcess(launch, 2);
  const [optionsChannel, statusChannel] = running.child.stdio.slice(3) as [Duplex, Duplex];
  optionsChannel.on('error', () => {}).end(`${options.join('\0')}\0`);
  optionsChannel.resume();
  return { ...running, report: text(statusChannel).catch(() => '') };
}

/** bubblewrap's own failure looks like a failing case. It reports an exit code only for a command that ran. */
async function confirmStarted({ finished, report }: Reporting): Promise<Exited> {
  const exited = await finished;
  if (!exited.exit || (await report).includes('"exit-code"')) return exited;
  const cause = exited.stderr.text.trim().split('\n').at(-1);
  throw new HarnessError(
    `the sandbox could not be set up (${cause})`,
    'Fix that, or use --isolation process.',
  );
}
