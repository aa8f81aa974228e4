import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HarnessError } from '../../../../core/errors.js';
import { textsIn } from '../../../../core/json.js';
import { packageOf } from '../../read/files.js';
import type { Job } from '../inside/examples.cjs';
import type { Want } from '../inside/surroundings.cjs';
import { failureFrom, type Failure } from '../probe/failure.js';
import { copyScripts, type Installed, splitReports } from '../probe/inside.js';
import type { Example } from './example.js';
import type { Import } from './imports.js';
import { scriptOf } from './script.js';
import { givesOnlyPromises } from './variables.js';

/** What became of an example. */
export interface Run {
  example: Example;
  /** Whether its own code was reached. */
  started: boolean;
  /** The names that it imports and the module lacks. */
  missing: Import[];
  unloadable: { specifier: string; failure?: Failure }[];
  threw?: Failure;
  /** An error that it caught and printed. */
  printed?: Failure;
  wants: Want[];
  /** The names that its imported modules export. */
  exported: string[];
  /** Whether a bundler would give it another value than Node does for one of its imports. */
  differsInBundlers: boolean;
}

const PROCESS_TIMEOUT_MS = 20_000;
const MOST_PROCESSES = 4;
const HEAP_MIB = 1024;
const RUNNER_FILES = ['examples.cjs', 'surroundings.cjs', 'report.cjs'];

/** The name of an example's file, as a stack trace shows it. */
export function fileNameOf({ line }: Example): string {
  return `readme-example-${line}.cjs`;
}

/** Runs examples in one process, and goes on in another whenever one of them ends it. */
export async function runExamples(installed: Installed, examples: readonly Example[]): Promise<Run[]> {
  const runs: Run[] = [];
  const deadline = performance.now() + PROCESS_TIMEOUT_MS * 1.5;
  for (let count = 0; count < MOST_PROCESSES && performance.now() < deadline; count++) {
    if (runs.length === examples.length) break;
    runs.push(...(await runInOneProcess(installed, examples.slice(runs.length))));
  }
  return [...runs, ...examples.slice(runs.length).map((example) => runOf(example, []))];
}

async function runInOneProcess(installed: Installed, examples: readonly Example[]): Promise<Run[]> {
  const { trialFolder, subject } = installed;
  const cwd = mkdtempSync(join(trialFolder.dir, 'project-'));
  const scripts = mkdtempSync(join(trialFolder.dir, 'examples-'));
  copyScripts(RUNNER_FILES, scripts);
  writeFileSync(join(cwd, 'package.json'), '{ "name": "readers-project", "version": "1.0.0" }\n');
  const jobs = examples.map((example): Job => {
    const file = join(scripts, fileNameOf(example));
    writeFileSync(file, scriptOf(example));
    return { file, imports: example.imports, promisers: promisersOf(example, subject.release.name) };
  });
  const command = [
    'node',
    `--max-old-space-size=${HEAP_MIB}`,
    ...confiningFlags(installed),
    join(scripts, 'examples.cjs'),
  ];
  const { stderr, timedOut } = await trialFolder.run(command, {
    cwd,
    stdin: JSON.stringify(jobs),
    timeoutMs: PROCESS_TIMEOUT_MS,
  });
  const { reports, printed } = splitReports(stderr.text);
  const reached = reports.filter(({ kind }) => kind === 'started').length;
  if (reached === 0 && !timedOut) {
    const cause = printed.trim().split('\n')[0];
    throw new HarnessError(
      `Node did not start the README's examples: ${cause}`,
      'Run again with --keep, and try them in the workspace.',
    );
  }
  // A crash leaves no time to report, and is put down to the example that had started last.
  if (!timedOut && !reports.some(({ kind }) => kind === 'ended'))
    reports.push({ index: reached - 1, kind: 'wants', topic: 'exit' });
  return examples.slice(0, reached).map((example, at) =>
    runOf(
      example,
      reports.filter(({ index = at }) => index === at),
    ),
  );
}

function runOf(example: Example, reports: readonly Record<string, unknown>[]): Run {
  const of = (wanted: string): Record<string, unknown>[] => reports.filter(({ kind }) => kind === wanted);
  return {
    example,
    started: of('running').length > 0,
    missing: of('missing').flatMap(({ topic }) => example.imports[Number(topic)] ?? []),
    unloadable: of('unloadable').map(({ topic, failure }) => ({
      specifier: String(topic),
      failure: failureFrom(failure),
    })),
    threw: failureFrom(of('threw')[0]?.failure),
    printed: failureFrom(of('printed')[0]?.failure),
    wants: of('wants').map(({ topic }) => topic as Want),
    exported: of('exports')
      .filter(({ specifier }) => example.imports.some((each) => each.specifier === specifier))
      .flatMap(({ names }) => textsIn(names)),
    differsInBundlers: of('interop').length > 0,
  };
}

function promisersOf({ imports, program }: Example, ownName: string): string[] {
  const others = new Set(
    imports.map(({ specifier }) => specifier).filter((each) => packageOf(each) !== ownName),
  );
  return [...others].filter((other) =>
    imports.every(({ specifier, local = '' }) => specifier !== other || givesOnlyPromises(program, local)),
  );
}

/** A README may show how to delete files or start programs. Where no sandbox forbids that, Node itself does. */
function confiningFlags({ trialFolder }: Installed): string[] {
  if (trialFolder.context.sandbox.unconfined.length === 0) return [];
  const flag = process.allowedNodeEnvironmentFlags.has('--permission')
    ? '--permission'
    : '--experimental-permission';
  return [
    flag,
    '--allow-fs-read=*',
    `--allow-fs-write=${trialFolder.dir}`,
    `--allow-fs-write=${trialFolder.folder('tmp')}`,
  ];
}
