import { InvalidArgumentError, Option } from 'commander';
import { RELEASE_LAYERS } from '../../core/assessment.js';
import { ProofError } from '../../core/errors.js';
import type { RunOptions } from '../../commands/workspace/run.js';
import type { RunAnswer } from '../../publish/answers/release.js';
import { type Command, positiveInteger, repeatable, subjectArgument } from '../flags.js';
import { abortOnInterrupt } from '../interrupt.js';
import { printError, printLine } from '../print.js';
import { printOneOrMany } from '../workspace.js';

const HELP = `
It needs no config. It exits 1 if a case failed or was vacuous, and 2 if the harness broke.
Whether the release is proved is for \`proofledger gate\` to say.

  proofledger run
  proofledger run --watch
  proofledger run --workspaces --changed
  proofledger run npm:semver@7.6.3
  proofledger run --only 'greeting/*' --repeat 5
  proofledger run release.tgz --shard 1/2 --ledger ledgers/1`;

type RunFlags = RunOptions & { json?: boolean; verbose?: boolean; watch?: boolean };

function layers(value: string, earlier: readonly string[] = []): string[] {
  const names = value.split(',').map((name) => name.trim());
  if (names.every((name) => RELEASE_LAYERS.some((layer) => layer === name))) return [...earlier, ...names];
  throw new InvalidArgumentError('The layers are package, host and behavior.');
}

export function declareRun(program: Command): void {
  program
    .command('run')
    .description('run the Package, Host and Behavior cases on the released bytes, and record the results')
    .addArgument(subjectArgument())
    .option('--layer <LAYER>', 'only package, host or behavior (repeatable)', layers)
    .option('--only <GLOB>', 'only the cases whose id matches (repeatable)', repeatable)
    .sharedFlags('workspaces', 'workspace')
    .option('--changed', 'with --workspaces: pass over the members that are proved for their current bytes')
    .sharedFlags('host', 'with', 'previous')
    .option('--jobs <N>', 'how many cases run at once (default: one for each core)', positiveInteger)
    .option('--repeat <N>', 'run each case N times', positiveInteger)
    .option('--baseline', 'also run each behavior case without the release')
    .option('--shard <I/N>', 'run only the Ith of N shares of the claims')
    .sharedFlags('isolation')
    .option('--keep', 'leave the workspaces for debugging')
    .addOption(
      new Option('--update', "write the cases' snapshot files; record nothing").conflicts([
        'watch',
        'dryRun',
      ]),
    )
    .option('--dry-run', 'list what would run; run and record nothing')
    .option('--no-record', 'try everything, and store nothing')
    .option('--watch', 'as --no-record, and again on each change')
    .option('--verbose', 'list every case, and all that was not tested')
    .sharedFlags('ledger', 'config', 'as', 'json')
    .addHelpText('after', HELP)
    .action(async (subject: string | undefined, flags: RunFlags) => {
      const options = { ...flags, subject, signal: abortOnInterrupt() };
      await (flags.watch ? runOnEachChange(options) : runOnce(options));
    });
}

async function runOnce(options: RunFlags, onPacked?: () => void): Promise<void> {
  const [{ run }, { renderRun }, { withProgress }] = await Promise.all([
    import('../../commands/workspace/run.js'),
    import('../../publish/report/terminal/run.js'),
    import('../progress.js'),
  ]);
  const { verbose, dryRun, record, update } = options;
  const { answer, outputs } = await withProgress(
    (show) =>
      run({
        ...options,
        onEvent(event) {
          if (event.type === 'planned') onPacked?.();
          show(event);
        },
      }),
    { verbose },
  );
  const next =
    'Next: `proofledger gate`, with the same members. `proofledger report` lists what was not tested.';
  printOneOrMany(answer, options, {
    render: (one, style) => renderRun(one, outputs, verbose ? 'verbose' : 'brief', style),
    brief: (one, style) => renderRun(one, outputs, verbose ? 'verbose' : 'member', style),
    outcome: outcomeOf,
    next: dryRun || update || record === false ? undefined : next,
  });
}

/** A file that is half edited may be refused. That is told, and the next change gets its run all the same. */
async function runOnEachChange(options: RunFlags & { signal: AbortSignal }): Promise<void> {
  const { watch } = await import('../watch.js');
  await watch(options, options.signal, async (onPacked) => {
    await runOnce({ ...options, record: false }, onPacked).catch((error: unknown) => {
      if (error instanceof ProofError && error.code === 'usage') throw error;
      printError(error, options.json === true);
    });
    if (!options.signal.aborted) printLine('Watching for changes. Ctrl-C stops.\n', process.stderr);
  });
}

function outcomeOf({ ok, error, not_run, records }: RunAnswer): string {
  if (not_run) return not_run;
  if (!ok) return error ? 'error' : 'failed';
  if (records.length === 0) return 'not run';
  return records.some(({ result, arm }) => result === 'partial' && !arm) ? 'partial' : 'passed';
}
