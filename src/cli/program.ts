import { CommanderError } from 'commander';
import { ProofError } from '../core/errors.js';
import { VERSION } from '../core/product.js';
import { declareAudit, declareReplay } from './commands/check.js';
import { declareExport, declareReport } from './commands/evidence.js';
import { declareGate } from './commands/gate.js';
import { declareGoal } from './commands/goal.js';
import { declareInit } from './commands/init.js';
import { declareKey } from './commands/key.js';
import { declareLog, declareMerge, declareReview, declareShow, declareWithhold } from './commands/ledger.js';
import { declareLint, declareMcp, declareMission } from './commands/work.js';
import { declarePack } from './commands/pack.js';
import { declarePublish } from './commands/publish.js';
import { declareRun } from './commands/run.js';
import { Command } from './flags.js';
import { printError } from './print.js';

// These only declare the commands. The code of each is imported when it runs, so that start-up stays quick.
const COMMANDS: readonly ((program: Command) => void)[] = [
  declareRun,
  declareGate,
  declareAudit,
  declareReplay,
  declarePack,
  declarePublish,
  declareExport,
  declareReport,
  declareLog,
  declareShow,
  declareReview,
  declareMerge,
  declareWithhold,
  declareKey,
  declareInit,
  declareLint,
  declareMission,
  declareGoal,
  declareMcp,
];

const FOOTER = `
SUBJECT is a folder (default .), a .tgz, npm:NAME@VERSION or git+URL#REF.

Exit codes:
  0  yes
  1  the evidence says no
  2  the job could not be done

Start with: proofledger run && proofledger gate`;

export function declareProgram(): Command {
  const program = new Command('proofledger')
    .description('Proves that a release works, and lets a stranger check the proof.')
    .version(VERSION, '--version', 'print the version')
    .enablePositionalOptions()
    .addHelpText('after', FOOTER)
    .configureOutput({ outputError: () => {} })
    .exitOverride();
  for (const declare of COMMANDS) declare(program);
  return program;
}

export async function main(args: readonly string[]): Promise<void> {
  const program = declareProgram();
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    printError(
      error instanceof CommanderError ? usageError(error, program, args) : error,
      args.includes('--json'),
    );
  }
}

function usageError(error: CommanderError, program: Command, args: readonly string[]): ProofError {
  const message =
    error.code === 'commander.help' ? 'no command was given' : error.message.replace(/^error: /, '');
  const known = program.commands.some((command) => command.name() === args[0]);
  return new ProofError(
    'usage',
    message.replace('\n', ' '),
    `See proofledger ${known ? `${args[0]} ` : ''}--help.`,
  );
}
