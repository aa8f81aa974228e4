import { InvalidArgumentError } from 'commander';
import { RELEASE_LAYERS } from '../../core/assessment.js';
import type { RunOptions } from '../../commands/workspace/run.js';
import type { RunAnswer } from '../../publish/answers/release.js';
import { type Command, positiveInteger, repeatable, subjectArgument } from '../flags.js';
import { abortOnInterrupt } from '../interrupt.js';
import { printOneOrMany } from '../workspace.js';

const HELP = `
It needs no config. It exits 1 if a case failed or was vacuous, and 2 if the harness broke.
Whether the release is proved is for \`proofledger gate\` to say.

  proofledger run
  proofledger run --workspaces --changed
  proofledger run npm:semver@7.6.3
  proofledger run --only 'greeting/*' --repeat 5
  proofledger run release.tgz --shard 1/2 --ledger ledgers/1`;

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
    .option('--dry-run', 'list what would run; run and record nothing')
    .sharedFlags('ledger', 'config', 'as', 'json')
    .addHelpText('after', HELP)
    .action(async (subject: string | undefined, options: RunOptions & { json?: boolean }) => {
      const signal = abortOnInterrupt();
      const [{ run }, { renderRun, renderRunInBrief }, { withProgress }] = await Promise.all([
        import('../../commands/workspace/run.js'),
        import('../../publish/report/terminal/run.js'),
        import('../progress.js'),
      ]);
      const { answer, outputs } = await withProgress((onEvent) =>
        run({ ...options, subject, signal, onEvent }),
      );
      printOneOrMany(answer, options, {
        render: (one, style) => renderRun(one, outputs, style),
        brief: (one, style) => renderRunInBrief(one, outputs, style),
        outcome: outcomeOf,
        next: options.dryRun
          ? undefined
          : 'Next: `proofledger gate`, with the same members. `proofledger report` lists what was not tested.',
      });
    });
}

function outcomeOf({ ok, error, not_run, records }: RunAnswer): string {
  if (not_run) return not_run;
  if (!ok) return error ? 'error' : 'failed';
  if (records.length === 0) return 'not run';
  return records.some(({ result, arm }) => result === 'partial' && !arm) ? 'partial' : 'passed';
}
