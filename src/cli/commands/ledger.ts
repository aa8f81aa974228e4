import { Option } from 'commander';
import { RELEASE_LAYERS } from '../../core/assessment.js';
import { styleFor } from '../../publish/report/terminal/style.js';
import type { LogOptions } from '../../commands/log.js';
import { type Command, positiveInteger, subjectArgument } from '../flags.js';
import type { ShowOptions } from '../../commands/show.js';
import { printAnswer, printJson, printLine } from '../print.js';
import type { MergeOptions } from '../../commands/merge.js';
import type { WithholdOptions } from '../../commands/withhold.js';
import { ProofError } from '../../core/errors.js';
import type { ReviewOptions } from '../../commands/review.js';
import { abortOnInterrupt } from '../interrupt.js';

const LOG_HELP = `
A record is listed when it meets every filter. With --json, each line is one record.

  proofledger log --limit 20
  proofledger log --result fail --case 'package/*'
  proofledger log --type plan --release semver@7.6.3`;

export function declareLog(program: Command): void {
  program
    .command('log')
    .description("list the ledger's records, oldest first")
    .option('--type <TYPE>', 'records of this type, such as plan, result or verdict')
    .option('--release <RELEASE>', 'records of NAME, NAME@VERSION, or the start of a digest')
    .option('--run <ID>', "a plan and its results, by the start of the plan's id")
    .option('--case <GLOB>', 'results and verdicts of these cases')
    .option('--host <NAME>', 'results on this host')
    .addOption(new Option('--layer <LAYER>', 'results of this layer').choices([...RELEASE_LAYERS, 'goal']))
    .addOption(
      new Option('--result <RESULT>', 'results with this outcome').choices(['pass', 'fail', 'partial']),
    )
    .option('--signer <KEY>', 'records of this key, by the start of its fingerprint')
    .option('-n, --limit <N>', 'only the last N', positiveInteger)
    .sharedFlags('trust', 'ledger', 'config', 'json')
    .addHelpText('after', LOG_HELP)
    .action(printLog);
}

/** A log can be longer than a string may be, so it is written a line at a time. */
async function printLog(options: LogOptions & { json?: boolean }): Promise<void> {
  const { log } = await import('../../commands/log.js');
  const { renderLog } = await import('../../publish/report/terminal/log.js');
  const { renderDamage } = await import('../../publish/report/terminal/ledger-findings.js');
  const answer = await log(options);
  if (options.json) for (const record of answer.records) printJson(record);
  else for (const line of renderLog(answer, styleFor(process.stdout))) printLine(line);
  for (const line of renderDamage(answer.findings, styleFor(process.stderr))) printLine(line, process.stderr);
  if (!answer.ok) process.exitCode = 1;
}

const SHOW_HELP = `
\`proofledger log\` lists the indexes and ids.

  proofledger show 12
  proofledger show 6abdc3f2 --json`;

export function declareShow(program: Command): void {
  program
    .command('show')
    .description('print one record with its evidence')
    .argument('<ID>', "the record's index, or the start of its id")
    .sharedFlags('trust', 'ledger', 'config', 'json')
    .addHelpText('after', SHOW_HELP)
    .action(async (id: string, options: ShowOptions & { json?: boolean }) => {
      const { show } = await import('../../commands/show.js');
      const { renderShow } = await import('../../publish/report/terminal/show.js');
      printAnswer(await show({ ...options, id }), options, renderShow);
    });
}

const MERGE_HELP = `
Every source must be intact and its signers trusted, or nothing is merged. Merging again adds only what is new.
Merge every attempt's ledger, so that running a job again buries no failure.

  proofledger merge shards/* --trust ci.pem && proofledger gate`;

export function declareMerge(program: Command): void {
  program
    .command('merge')
    .description('take in the runs of other ledgers or exports')
    .argument('<SOURCE...>', 'a ledger, or an export as a folder or a .tgz')
    .sharedFlags('trust', 'as', 'ledger', 'config', 'json')
    .addHelpText('after', MERGE_HELP)
    .action(async (sources: string[], options: MergeOptions & { json?: boolean }) => {
      const { merge } = await import('../../commands/merge.js');
      const { renderMerge } = await import('../../publish/report/terminal/ledger-changes.js');
      printAnswer(await merge({ ...options, sources }), options, renderMerge);
    });
}

const WITHHOLD_HELP = `
The records stay and still count. \`proofledger show ID\` lists a record's evidence files with their digests.

  proofledger withhold 8f434346648f --reason "The output held a staging password."`;

export function declareWithhold(program: Command): void {
  program
    .command('withhold')
    .description('remove an evidence file that leaked something, and record that it was removed')
    .argument('<DIGEST>', "at least eight characters of the file's digest")
    .requiredOption('--reason <TEXT>', 'why; every audit prints it')
    .sharedFlags('as', 'ledger', 'config', 'json')
    .addHelpText('after', WITHHOLD_HELP)
    .action(async (digest: string, options: WithholdOptions & { json?: boolean }) => {
      const { withhold } = await import('../../commands/withhold.js');
      const { renderWithhold } = await import('../../publish/report/terminal/ledger-changes.js');
      printAnswer(await withhold({ ...options, digest }), options, renderWithhold);
    });
}

const REVIEW_HELP = `
The verdict holds for these bytes, this case and the hosts that it has run on.
A no stands until one of them changes.

  proofledger review help/readable --pass --reason "Read it at 80 columns."`;

type Flags = Omit<ReviewOptions, 'case' | 'passed'> & { pass?: boolean; fail?: boolean; json?: boolean };

export function declareReview(program: Command): void {
  program
    .command('review')
    .description("sign a verdict on a case's manual questions")
    .argument('<CASE>', "the case's id")
    .addArgument(subjectArgument())
    .addOption(new Option('--pass', 'the answers are yes').conflicts('fail'))
    .option('--fail', 'an answer is no')
    .requiredOption('--reason <R>', 'what you saw')
    .sharedFlags('host', 'with', 'previous', 'ledger', 'config', 'as', 'json')
    .addHelpText('after', REVIEW_HELP)
    .action(async (id: string, subject: string | undefined, options: Flags) => {
      if (!options.pass && !options.fail) {
        throw new ProofError('usage', 'a review needs a verdict', 'Give --pass or --fail.');
      }
      const signal = abortOnInterrupt();
      const { review } = await import('../../commands/review.js');
      const { renderReview } = await import('../../goals/terminal/review.js');
      const answer = await review({ ...options, case: id, passed: !options.fail, subject, signal });
      printAnswer(answer, options, renderReview);
    });
}
