// The command line checks its flags as it parses them. A script's options get here unchecked.
import { ProofError } from './errors.js';
import type { OneOrMore } from './options.js';

/** Undefined when there is none, as if the flag had not been given. */
export function listOf(value: OneOrMore | undefined): string[] | undefined {
  const list = [value ?? []].flat();
  return list.length > 0 ? list : undefined;
}

export function requireCount(name: string, value: number | undefined): void {
  if (value === undefined || (Number.isInteger(value) && value > 0)) return;
  throw new ProofError('usage', `${name} is ${value}`, 'It must be a whole number above 0.');
}

export function requireOneOf(name: string, value: unknown, choices: readonly unknown[]): void {
  if (choices.includes(value)) return;
  const next = `It must be one of ${choices.join(', ')}.`;
  throw new ProofError('usage', `${name} is ${JSON.stringify(value)}`, next);
}
