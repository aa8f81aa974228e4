import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { printable } from '../../core/text.js';
import { renderGoal } from '../../goals/terminal/goal-status.js';
import type { GoalCheckOptions } from '../../goals/commands/goal-acceptance.js';
import { flags } from '../flags.js';
import { abortOnInterrupt } from '../interrupt.js';
import { printAnswer, printError } from '../print.js';

type Flags = GoalCheckOptions & { json?: boolean };

const STATUS_HELP = `
Agents set and validate the criteria through \`proofledger mcp\`.

Example:
  proofledger goal status`;

const CHECK_HELP = `
It runs the verify_command of each stale pass again, and records the outcome.

Example:
  proofledger goal check && git push`;

const ABANDON_HELP = `
While a goal that was left unfinished lacks this, \`goal check\` says no. A worker's key cannot give it.

Example:
  proofledger goal abandon 0b6f6f4e-52a1-4c0e-9d0b-3f1c2a7e8d11 --reason "The feature was dropped."`;

const HOOK_HELP = `
It reads the host's Stop event on stdin. While criteria are open it prints {"decision":"block",...},
at most goals.max_steering_turns times (default 5) for a goal in one session.
\`proofledger init --agents\` prints the settings that install it.

Example:
  echo '{"session_id":"1"}' | proofledger goal hook`;

export function declareGoalStatus(goal: Command): void {
  subcommand(goal, 'status', "print the active goal's acceptance criteria and tasks", STATUS_HELP)
    .addOption(flags.json())
    .action(async (options: Flags) => {
      const { goalStatus } = await import('../../goals/commands/goal-acceptance.js');
      printAnswer(await goalStatus(options), options, renderGoal);
    });
}

export function declareGoalCheck(goal: Command): void {
  subcommand(goal, 'check', 'exit 0 only when the active goal can be completed', CHECK_HELP)
    .addOption(flags.as())
    .addOption(flags.json())
    .action(async (options: Flags) => {
      const { goalCheck } = await import('../../goals/commands/goal-acceptance.js');
      printAnswer(await goalCheck({ ...options, signal: abortOnInterrupt() }), options, renderGoal);
    });
}

export function declareGoalAbandon(goal: Command): void {
  subcommand(goal, 'abandon', 'accept, as an owner or a reviewer, that a goal stays unfinished', ABANDON_HELP)
    .argument('<GOAL>', "the goal's id, which `goal status` lists")
    .option('--reason <R>', 'why it stays unfinished')
    .addOption(flags.as())
    .addOption(flags.json())
    .action(async (id: string, options: Flags & { reason?: string }) => {
      const { goalAbandon } = await import('../../goals/commands/goal-acceptance.js');
      printAnswer(await goalAbandon({ ...options, goal: id }), options, () => [
        `Accepted: the goal ${printable(id)} stays unfinished.`,
      ]);
    });
}

export function declareGoalHook(goal: Command): void {
  subcommand(goal, 'hook', "as an agent host's stop hook, send the agent back to open criteria", HOOK_HELP)
    .addOption(flags.as())
    .action(async (options: Flags) => {
      try {
        const input = process.stdin.isTTY ? '' : await text(process.stdin);
        const { goalHook } = await import('../../goals/commands/goal-acceptance.js');
        const answer = await goalHook({ ...options, input, signal: abortOnInterrupt() });
        if (Object.keys(answer).length > 0) process.stdout.write(`${JSON.stringify(answer)}\n`);
      } catch (error) {
        // Hosts take exit 2 to mean "go on working", and no count would ever end that.
        process.exitCode ??= 1;
        printError(error, false);
      }
    });
}

function subcommand(goal: Command, name: string, description: string, help: string): Command {
  return goal
    .command(name)
    .description(description)
    .addOption(flags.ledger())
    .addOption(flags.config())
    .addOption(flags.trust())
    .addHelpText('after', help);
}
