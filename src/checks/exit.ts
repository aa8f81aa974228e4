import { constants } from 'node:os';
import type { Expect } from '../core/generated/types.js';
import type { Exited } from '../core/observation.js';

type ExpectedExit = NonNullable<Expect['exit']>;

/** A shell, and bubblewrap, report death by signal N as this plus N. */
const SIGNAL_BASE = 128;
const SIGNALS = new Map(
  Object.entries(constants.signals)
    .reverse()
    .map(([name, number]) => [SIGNAL_BASE + number, name]),
);
const NEVER_RAN = new Map([
  [126, 'not executable'],
  [127, 'command not found'],
]);

/** The exit code as a shell would give it, so that every isolation level agrees. */
function statusOf({ exit, signal }: Pick<Exited, 'exit' | 'signal'>): number {
  return exit ?? SIGNAL_BASE + (constants.signals[signal as NodeJS.Signals] ?? 0);
}

/** `nonzero` is a refusal by the program itself: not a crash, and not a program that never ran. */
export function exitHolds(expected: ExpectedExit, ended: Pick<Exited, 'exit' | 'signal'>): boolean {
  const status = statusOf(ended);
  if (expected !== 'nonzero') return status === expected;
  return ended.exit !== null && status !== 0 && !NEVER_RAN.has(status) && !SIGNALS.has(status);
}

export function describeExit(ended: Pick<Exited, 'exit' | 'signal'>): string {
  const status = statusOf(ended);
  const meaning = NEVER_RAN.get(status) ?? SIGNALS.get(status);
  return meaning ? `${status} (${meaning})` : String(status);
}
