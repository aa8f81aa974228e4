import type { Assertion, CriterionSpec, GoalChange, Release } from '../../../core/generated/types.js';

/**
 * What a rule wants appended. A rule is a pure function of the state: it returns decisions or throws a
 * refusal, and is asked again whenever another writer got in first.
 */
export type Decision = { goal: string } & ({ change: GoalChange } | Judgement);

/** A reviewer's verdict on a criterion, and the tree that it was given on. */
export interface Judgement {
  criterion: CriterionSpec;
  verdict: Assertion;
  release: Release;
}

/** The key that the server was started with. */
export interface Caller {
  key: string;
  /** Whether the ledger admitted it as a reviewer or an owner. */
  mayReview: boolean;
}

export function changesTo({ id }: { id: string }, ...changes: GoalChange[]): Decision[] {
  return changes.map((change) => ({ goal: id, change }));
}
