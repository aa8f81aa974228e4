import { type Command, Option } from 'commander';
import type { GoalContractAnswer } from '../../goals/answers/judge.js';
import { ProofError } from '../../core/errors.js';
import { QUESTIONS } from '../../goals/judge/questions.js';
import { renderContract } from '../../goals/terminal/goal-contract.js';
import { styleFor } from '../../publish/report/terminal/style.js';
import type { GoalContractOptions } from '../../goals/commands/goal-contract.js';
import { flags, positiveInteger, repeatable } from '../flags.js';
import { finiteNumber, namedValues } from '../named-values.js';
import { printAnswer } from '../print.js';

type Commands = Record<string, string>;

interface Flags extends Omit<GoalContractOptions, 'goal'> {
  check?: Commands;
  lower?: Commands;
  higher?: Commands;
  target?: Record<string, number>;
  unless?: Commands;
  yes?: boolean;
  json?: boolean;
}

const HELP = `
At a terminal, an ambiguous goal gets up to six questions. Elsewhere, answer them with the flags.

Example:
  proofledger goal contract "Cut the bundle size" \\
    --lower "size=wc -c < dist/app.js" --target size=40000 --unless "tests break=npm test"`;

export function declareGoalContract(goal: Command): void {
  const command = goal
    .command('contract')
    .description('compile a goal into goal.yaml')
    .argument('<GOAL>', 'what the work is for, in prose')
    .option(
      '--check <NAME=COMMAND>',
      'a criterion that is met when the command succeeds',
      namedValues(String),
    )
    .option(
      '--lower <NAME=COMMAND>',
      'a criterion whose command prints a number to bring down',
      namedValues(String),
    )
    .option('--higher <NAME=COMMAND>', 'the same, for a number to bring up', namedValues(String))
    .option('--target <NAME=NUMBER>', 'where such a number is met', namedValues(finiteNumber))
    .option(
      '--unless <NAME=COMMAND>',
      'a failure condition that fires unless the command succeeds',
      namedValues(String),
    );
  for (const entry of QUESTIONS) {
    command.addOption(
      'choices' in entry
        ? new Option(`${entry.flag} <CHOICE>`, entry.question).choices(entry.choices)
        : new Option(`${entry.flag} <TEXT>`, `${entry.question} (repeatable)`).argParser(repeatable),
    );
  }
  command
    .option('--budget <N>', 'how many iterations (default: 10)', positiveInteger)
    .option('--patience <N>', 'how many in a row may bring no improvement (default: 3)', positiveInteger)
    .option('--force', 'replace the goal.yaml that is there')
    .option('--dry-run', 'print the contract, and write nothing')
    .option('-y, --yes', 'ask nothing')
    .addOption(flags.json())
    .addHelpText('after', HELP)
    .action(compile);
}

async function compile(goal: string, given: Flags): Promise<void> {
  const { contractFile, goalContract } = await import('../../goals/commands/goal-contract.js');
  let options = optionsOf(goal, given);
  const asks = process.stdin.isTTY && process.stdout.isTTY && !given.yes && !given.json && !given.dryRun;
  if (asks) {
    // A refusal comes before the questions, so that no answer is lost to it.
    contractFile(options);
    const { interview, isRight } = await import('../interview.js');
    const first = await goalContract({ ...options, dryRun: true });
    if (!first.ok) {
      console.log(`The goal is ambiguous: ${first.ambiguous}.`);
      options = { ...options, ...(await interview(first.questions)) };
    }
    const draft = compiled(await goalContract({ ...options, dryRun: true }));
    console.log(`${renderContract(draft, styleFor(process.stdout)).join('\n')}\n`);
    if (!(await isRight())) {
      printAnswer({ ok: false }, given, () => [
        'Nothing was written. Reword the goal, or see --help for the flags.',
      ]);
      return;
    }
  }
  printAnswer(compiled(await goalContract(options)), given, (answer, style) => [
    ...(asks ? [] : [...renderContract(answer, style), '']),
    given.dryRun
      ? 'Nothing was written.'
      : `Wrote ${answer.file}. Record a starting point with: proofledger goal bless`,
  ]);
}

function compiled(answer: GoalContractAnswer): Extract<GoalContractAnswer, { ok: true }> {
  if (answer.ok) return answer;
  const questions = answer.questions.map(
    ({ flag, question, choices }) => `\n  ${question}  ${flag} ${choices?.join('|') ?? 'TEXT'}`,
  );
  const next = `Give it a criterion (--check, --lower, --higher), or answer the first question and any of the others:${questions.join('')}`;
  throw new ProofError('goal-ambiguous', `the goal is ambiguous: ${answer.ambiguous}`, next);
}

function optionsOf(
  goal: string,
  { check = {}, lower = {}, higher = {}, target = {}, unless = {}, ...rest }: Flags,
): GoalContractOptions {
  const targets = new Map(Object.entries(target));
  const stray = [...targets.keys()].find(
    (name) => !Object.hasOwn(lower, name) && !Object.hasOwn(higher, name),
  );
  if (stray)
    throw new ProofError(
      'usage',
      `--target names "${stray}", which is no measure`,
      'Add --lower or --higher with that name.',
    );
  const measures = (['lower', 'higher'] as const).flatMap((direction) =>
    Object.entries({ lower, higher }[direction]).map(([name, measure]) => ({
      name,
      measure,
      direction,
      target: targets.get(name),
    })),
  );
  return {
    ...rest,
    goal,
    criteria: [...measures, ...Object.entries(check).map(([name, command]) => ({ name, check: command }))],
    failures: Object.entries(unless).map(([name, command]) => ({ name, unless: command })),
  };
}
