import { writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { stringify } from 'yaml';
import type { GoalContractAnswer } from '../answers/judge.js';
import { findYaml } from '../../plan/config/find-yaml.js';
import { ProofError } from '../../core/errors.js';
import { shownPath } from '../../core/folders.js';
import type { GoalContract } from '../../core/generated/types.js';
import { ambiguityOf, readClauses } from '../judge/clauses.js';
import { compileContract, type ContractInput } from '../judge/compile.js';
import { parseContract } from '../judge/contract.js';
import { QUESTIONS } from '../judge/questions.js';
import { resolveContract, thresholdWarnings } from '../judge/settings.js';

export interface GoalContractOptions extends ContractInput {
  cwd?: string;
  /** Replace the goal.yaml that is there. */
  force?: boolean;
  /** Compile, and write nothing. */
  dryRun?: boolean;
}

const HEADER = `# What \`proofledger goal judge\` measures. Give each criterion a \`check\` (a command that must succeed) or
# a \`measure\` (one that prints a number), and each failure condition an \`unless\`. The caller judges the rest.
`;

/** Compiles a goal into goal.yaml. For an ambiguous goal it writes nothing, and answers with the questions to ask. */
export async function goalContract(options: GoalContractOptions): Promise<GoalContractAnswer> {
  const { goal, priority = [], unacceptable = [], criteria = [], failures = [] } = options;
  if (goal.trim() === '') throw new ProofError('usage', 'the goal is empty', 'Say what the work is for.');
  const clauses = readClauses(goal);
  const answered = [priority, unacceptable, criteria, failures].some((list) => list.length > 0);
  const ambiguous = answered ? undefined : ambiguityOf(goal, clauses);
  if (ambiguous) {
    return {
      ok: false,
      ambiguous,
      questions: QUESTIONS.filter(({ option }) => options[option] === undefined),
    };
  }

  // What is written is read back, so the options are held to the same rules as the file.
  const text = HEADER + stringify(compileContract(options, clauses), { lineWidth: 0 });
  const contract = parseCompiled(text);
  const file = contractFile(options);
  if (!options.dryRun) await writeFile(resolve(options.cwd ?? '.', file), text);
  const settings = resolveContract(contract);
  return { ok: true, file, ...settings, warnings: thresholdWarnings(settings) };
}

/** The name to write to. It throws where that would replace a contract unasked. */
export function contractFile({ cwd = '.', force, dryRun }: GoalContractOptions): string {
  const dir = resolve(cwd);
  const existing = findYaml(join(dir, 'goal'), dir);
  const file = shownPath(dir, existing ?? join(dir, 'goal.yaml'));
  if (!existing || force || dryRun) return file;
  throw new ProofError('goal-exists', `${file} exists already`, 'Edit it, or replace it with --force.');
}

function parseCompiled(text: string): GoalContract {
  try {
    return parseContract(text, 'contract');
  } catch (error) {
    if (!(error instanceof ProofError)) throw error;
    throw new ProofError('usage', error.message.replace(/^contract:\d+: /, ''), error.next, { cause: error });
  }
}
