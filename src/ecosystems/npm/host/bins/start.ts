import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { diagnose, isPackagingFault, type Diagnosis } from '../probe/diagnose.js';
import { globalSearchFlags } from '../probe/engines.js';
import { failureFrom, failurePrinted, uncaughtPrinted } from '../probe/failure.js';
import { placeScripts, splitReports, type Installed } from '../probe/inside.js';

/** What was seen of one start of a command. */
export interface Start {
  exit: number | null;
  signal?: string;
  stdout: string;
  stderr: string;
  /** The uncaught error that ended it, or the fault of packaging that it printed. */
  crash?: Diagnosis;
  /** It listened on a port, or was still running when its time ran out. */
  keptRunning: boolean;
  readStdin: boolean;
  spawned: boolean;
  /** It printed or failed. */
  answered: boolean;
  /** It answered, kept running, read its input, wrote a file or started a program. */
  didSomething: boolean;
  /** It read its arguments or asked for its folder, so it may have chosen to do nothing. */
  lookedAround: boolean;
  /** Only a Node program can be watched from within. */
  isNode: boolean;
}

interface StartOptions {
  nodeFlags?: readonly string[];
  /** Start it in a project of this version, rather than in an empty folder. */
  projectVersion?: string;
}

export type Starter = (argv: readonly string[], options?: StartOptions) => Promise<Start>;

const START_TIMEOUT_MS = 15_000;

export function starterFor(installed: Installed): Starter {
  const { trialFolder } = installed;
  const watcher = `--require ${JSON.stringify(join(placeScripts(trialFolder), 'watch.cjs'))}`;
  let starts = 0;
  return async (argv, { nodeFlags = [], projectVersion } = {}) => {
    const cwd = trialFolder.folder(`start-${++starts}`);
    if (projectVersion !== undefined) {
      writeFileSync(join(cwd, 'package.json'), JSON.stringify({ name: 'project', version: projectVersion }));
    }
    const flags = [watcher, ...globalSearchFlags(installed), ...nodeFlags];
    const env: Record<string, string> =
      installed.runtime.name === 'node' ? { NODE_OPTIONS: flags.join(' ') } : {};
    const exited = await trialFolder.run([...argv], { cwd, env, stdin: ' ', timeoutMs: START_TIMEOUT_MS });
    const { reports, printed } = splitReports(exited.stderr.text);
    const seen = reports[0];
    const stdout = stripVTControlCharacters(exited.stdout.text).trim();
    const stderr = withoutNodeWarnings(stripVTControlCharacters(printed)).trim();
    const acts = {
      keptRunning: exited.timedOut || seen?.serving === true,
      readStdin: seen?.readStdin === true,
      spawned: seen?.spawned === true,
    };
    const answered = stdout !== '' || stderr !== '' || exited.exit !== 0;
    const wrote = readdirSync(cwd).length > (projectVersion === undefined ? 0 : 1);
    return {
      exit: exited.exit,
      signal: exited.signal,
      stdout,
      stderr,
      crash: exited.timedOut
        ? undefined
        : crashOf(installed, seen?.failure, exited.exit, `${stderr}\n${stdout}`),
      ...acts,
      answered,
      didSomething: answered || wrote || Object.values(acts).includes(true),
      lookedAround: seen?.lookedAround === true,
      isNode: seen !== undefined,
    };
  };
}

function crashOf(
  installed: Installed,
  uncaught: unknown,
  exit: number | null,
  output: string,
): Diagnosis | undefined {
  const failure = failureFrom(uncaught) ?? (exit === 0 ? undefined : uncaughtPrinted(output));
  if (failure !== undefined) return diagnose(installed, failure);
  // Help can quote any error. One that ends in exit 0 counts only with the stack or the importer that Node adds.
  const printed =
    exit !== 0 || /^\s+at .*node:internal\/modules|Require stack:/m.test(output)
      ? failurePrinted(output)
      : undefined;
  const diagnosis = printed && diagnose(installed, printed);
  return diagnosis?.owner !== undefined && isPackagingFault(diagnosis) ? diagnosis : undefined;
}

function withoutNodeWarnings(stderr: string): string {
  return stderr.replaceAll(/^\((node:\d+\)|Use `node --trace).*\n/gm, '');
}
