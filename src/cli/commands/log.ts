import { type Command, Option } from 'commander';
import { RELEASE_LAYERS } from '../../core/assessment.js';
import { styleFor } from '../../publish/report/terminal/style.js';
import type { LogOptions } from '../../commands/log.js';
import { flags, positiveInteger } from '../flags.js';

const HELP = `
A record is listed when it meets every filter. With --json, each line is one record.

  proofledger log --limit 20
  proofledger log --result fail --case 'package/*'
  proofledger log --type plan --release semver@7.6.3`;

export function declareLog(program: Command): void {
  program
    .command('log')
    .description("list the ledger's records, oldest first")
    .option('--type <TYPE>', 'plan, result, verdict, genesis, key, merge, withhold, ...')
    .option('--release <RELEASE>', 'NAME, NAME@VERSION, or the start of a digest')
    .option('--run <ID>', "a plan and its results, by the start of the plan's id")
    .option('--case <GLOB>', 'results and verdicts of these cases')
    .option('--host <NAME>', 'results on this host')
    .addOption(new Option('--layer <LAYER>', 'results of this layer').choices([...RELEASE_LAYERS, 'goal']))
    .addOption(
      new Option('--result <RESULT>', 'results with this outcome').choices(['pass', 'fail', 'partial']),
    )
    .option('--signer <KEY>', 'records of this key, by the start of its fingerprint')
    .option('-n, --limit <N>', 'only the last N', positiveInteger)
    .addOption(flags.trust())
    .addOption(flags.ledger())
    .addOption(flags.config())
    .addOption(flags.json())
    .addHelpText('after', HELP)
    .action(printLog);
}

/** A log can be longer than a string may be, so it is written a line at a time. */
async function printLog(options: LogOptions & { json?: boolean }): Promise<void> {
  const { log } = await import('../../commands/log.js');
  const { renderLog } = await import('../../publish/report/terminal/log.js');
  const { renderDamage } = await import('../../publish/report/terminal/ledger-findings.js');
  const answer = await log(options);
  if (options.json) for (const record of answer.records) process.stdout.write(`${JSON.stringify(record)}\n`);
  else for (const line of renderLog(answer, styleFor(process.stdout))) process.stdout.write(`${line}\n`);
  for (const line of renderDamage(answer.findings, styleFor(process.stderr)))
    process.stderr.write(`${line}\n`);
  if (!answer.ok) process.exitCode = 1;
}
