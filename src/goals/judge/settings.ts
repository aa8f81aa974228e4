import type { ResolvedContract, Thresholds } from '../answers/judge.js';
import type { GoalContract, Risk, StopWhen } from '../../core/generated/types.js';

export const THRESHOLDS: Readonly<Record<Risk, Thresholds>> = {
  conservative: { accept: 0.8, stop: 0.95, rollback: 0.4 },
  balanced: { accept: 0.7, stop: 0.9, rollback: 0.3 },
  aggressive: { accept: 0.55, stop: 0.85, rollback: 0.2 },
};

export const STOP_THRESHOLDS: Readonly<Record<StopWhen, number>> = {
  perfect: 0.98,
  'works-well': 0.95,
  functional: 0.9,
  'minimum-viable': 0.8,
};

export const DEFAULTS = { risk: 'balanced', budget: 10, patience: 3 } as const;

export function resolveContract(contract: GoalContract): ResolvedContract {
  const {
    risk = DEFAULTS.risk,
    stop_when,
    budget = DEFAULTS.budget,
    patience = DEFAULTS.patience,
  } = contract;
  const stop = stop_when ? STOP_THRESHOLDS[stop_when] : THRESHOLDS[risk].stop;
  return { contract, thresholds: { ...THRESHOLDS[risk], stop, ...contract.thresholds }, budget, patience };
}

export function thresholdWarnings({ thresholds: { accept, stop, rollback } }: ResolvedContract): string[] {
  if (rollback < accept && accept < stop) return [];
  return [
    `the thresholds are out of order: rollback (${rollback}) should be below accept (${accept}), and accept below stop (${stop})`,
  ];
}

/** Each setting that differs between two contracts, as a phrase. Layout, order and spelt-out defaults are no change. */
export function contractChanges(before: GoalContract, after: GoalContract): string[] {
  const [old, current] = [settingsOf(before), settingsOf(after)];
  return [...new Set([...old.keys(), ...current.keys()])].flatMap((key) => {
    const [was, is] = [old.get(key), current.get(key)];
    if (was === undefined || is === undefined) return `${key} was ${is === undefined ? 'removed' : 'added'}`;
    return [...new Set([...Object.keys(was), ...Object.keys(is)])].flatMap((field) => {
      const [from, to] = [was[field], is[field]].map((value) => JSON.stringify(value) ?? 'none');
      return from === to ? [] : `${key}: ${field} changed from ${from} to ${to}`;
    });
  });
}

function settingsOf(contract: GoalContract): Map<string, Record<string, unknown>> {
  const { goal, constraints, preferences, timeout, tolerances, criteria, failures = [] } = contract;
  const { thresholds, budget, patience } = resolveContract(contract);
  return new Map<string, Record<string, unknown>>([
    ['contract', { goal, constraints, preferences, budget, patience, timeout, ...tolerances }],
    ['thresholds', { ...thresholds }],
    ...criteria.map((criterion) => [`criterion ${criterion.name}`, { weight: 1, ...criterion }] as const),
    ...failures.map((failure) => [`failure condition ${failure.name}`, { ...failure }] as const),
  ]);
}
