import { dirname, join } from 'node:path';
import { HarnessError } from '../errors.js';
import type { Command } from '../generated/types.js';
import { shellWord } from '../text.js';
import { withEveryFailureFatal } from './script.js';
import { which } from './which.js';

let bash: string | undefined;

/**
 * How to start a command. An argv goes through bash too, so that a missing program is exit 127 at every
 * isolation level. An `input` arrives on a real pipe, so that /dev/stdin can be opened. It is the path of a file,
 * or `-` for what is written to the process.
 */
export function invocationOf(written: Command, input?: string): { program: string; args: string[] } {
  const command = typeof written === 'string' ? withEveryFailureFatal(written) : written;
  const program = (bash ??= findBash());
  const run = (script: string, ...args: string[]): string[] => [
    '--noprofile',
    '--norc',
    '-eo',
    'pipefail',
    '-c',
    script,
    'bash',
    ...args,
  ];
  if (input === undefined)
    return { program, args: typeof command === 'string' ? run(command) : run('exec -- "$@"', ...command) };
  const argv = typeof command === 'string' ? [program, ...run(command)] : command;
  return { program, args: run(`exec -- "$@" < <(command -p cat ${shellWord(input)} 2>/dev/null)`, ...argv) };
}

/** A command as someone would type it. */
export function commandLine(command: Command): string {
  if (typeof command === 'string') return command.trim();
  return command.map(shellWord).join(' ');
}

function findBash(): string {
  const found =
    process.platform === 'win32' ? bashOfGit() : (which('bash', ['/usr/bin', '/bin']) ?? which('bash'));
  if (found) return found;
  throw new HarnessError(
    'bash was not found',
    'Install bash (on Windows, Git for Windows), and put it on your PATH.',
  );
}

/** The bash.exe on a Windows PATH starts WSL, which is another machine. */
function bashOfGit(): string | undefined {
  const git = which('git');
  return git && which('bash', [join(dirname(git), '../bin'), join(dirname(git), '../../bin')]);
}
