import { DRIFT_QUESTIONS, type DriftAnswers } from '../answers/judge.js';
import { ProofError } from '../../core/errors.js';
import type { GoalContract, Reading } from '../../core/generated/types.js';
import { nearestName } from '../../core/nearest.js';
import type { Supplied } from '../../core/options.js';

/** Checks the caller's judgements against the contract, and gives them as readings by name. */
export function suppliedReadings(
  { criteria, failures = [] }: GoalContract,
  supplied: Supplied,
): Map<string, Reading> {
  const { score = {}, violated = [], held = [] } = supplied;
  const evidence = new Map(Object.entries(supplied.evidence ?? {}));
  const readings = new Map<string, Reading>();
  const add = (name: string, value: number | boolean): void => {
    readings.set(name, {
      name,
      value,
      supplied: true,
      detail: evidence.get(name)?.trim() || 'no evidence was given',
    });
  };
  for (const [name, value] of Object.entries(score)) {
    const { check, measure } = entryNamed(criteria, name, 'criterion');
    if (check || measure) throw hasCommand(name);
    if (typeof value !== 'number' || !(value >= 0 && value <= 1)) {
      throw refusal(
        `the score of "${name}" must be a number from 0 to 1`,
        'Use 1 (met and better), 0.7 (met), 0.5 (partly met) or 0.',
      );
    }
    if (!evidence.get(name)?.trim()) {
      throw refusal(
        `the score of "${name}" has no evidence`,
        `Say what it rests on: --evidence "${name}=TEXT"`,
      );
    }
    add(name, value);
  }
  for (const name of new Set([...violated, ...held])) {
    if (entryNamed(failures, name, 'failure condition').unless) throw hasCommand(name);
    if (violated.includes(name) && held.includes(name))
      throw refusal(`"${name}" is both held and violated`, 'Choose one.');
    add(name, held.includes(name));
  }
  const stray = [...evidence.keys()].find((name) => !readings.has(name));
  if (stray !== undefined) {
    throw refusal(
      `the evidence for "${stray}" supports no judgement`,
      'Add --score, --held or --violated with that name.',
    );
  }
  return readings;
}

export function checkDriftAnswers(answers: DriftAnswers): void {
  const questions = Object.keys(DRIFT_QUESTIONS).map((name) => ({ name }));
  for (const [id, answer] of Object.entries(answers)) {
    entryNamed(questions, id, 'drift question');
    if (!['yes', 'no', 'unknown'].includes(answer)) {
      throw refusal(`"${answer}" does not answer the drift question ${id}`, 'Answer yes, no or unknown.');
    }
  }
}

function entryNamed<Entry extends { name: string }>(
  entries: readonly Entry[],
  name: string,
  what: string,
): Entry {
  const entry = entries.find((each) => each.name === name);
  if (entry) return entry;
  const names = entries.map((each) => each.name);
  const next =
    names.length > 0
      ? `Did you mean "${nearestName(name, names)}"? The names are: ${names.join(', ')}.`
      : 'The contract has none.';
  throw refusal(`no ${what} is named "${name}"`, next);
}

function hasCommand(name: string): ProofError {
  return refusal(
    `"${name}" has a command, so it takes no judgement from the caller`,
    'Leave it out: the judge runs the command.',
  );
}

function refusal(message: string, next: string): ProofError {
  return new ProofError('judgement-refused', message, next);
}
