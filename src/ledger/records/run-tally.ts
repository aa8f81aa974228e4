import type { Digest, Plan, Release, Result } from '../../core/generated/types.js';
import type { Entry } from '../entry.js';

/** A plan with fewer results than it set out to append. */
export interface UnfinishedRun {
  /** Of the plan. */
  index: number;
  id: Digest;
  date: string;
  release: Release;
  recorded: number;
  planned: number;
}

/** What a ledger holds on one subject. These are counts of trials, and no verdict. */
export interface ReleaseTally extends Pick<Release, 'name' | 'version' | 'digest'> {
  runs: number;
  pass: number;
  fail: number;
  partial: number;
}

/** Adds up plans and results as they are read, and keeps neither. */
export class RunTally {
  readonly #plans: Omit<UnfinishedRun, 'recorded'>[] = [];
  readonly #recorded = new Map<Digest, number>();
  readonly #releases = new Map<Digest, ReleaseTally>();

  /** The entry has to match its schema. */
  add({ type, index, id, predicate }: Entry<unknown>): void {
    if (type === 'plan') {
      const { date, subject, results } = predicate as Plan;
      this.#plans.push({ index, id, date, release: subject, planned: results });
      this.#tallyOf(subject).runs++;
    } else if (type === 'result') {
      const { run, arm, result, release_or_commit } = predicate as Result;
      this.#recorded.set(run, (this.#recorded.get(run) ?? 0) + 1);
      if (!arm) this.#tallyOf(release_or_commit)[result]++;
    }
  }

  get interrupted(): UnfinishedRun[] {
    return this.#plans
      .map((plan) => ({ ...plan, recorded: this.#recorded.get(plan.id) ?? 0 }))
      .filter(({ recorded, planned }) => recorded < planned);
  }

  /** Oldest first. */
  get releases(): ReleaseTally[] {
    return [...this.#releases.values()];
  }

  #tallyOf({ name, version, digest }: Release): ReleaseTally {
    const none = { runs: 0, pass: 0, fail: 0, partial: 0 };
    const tally = this.#releases.get(digest) ?? { name, version, digest, ...none };
    this.#releases.set(digest, tally);
    return tally;
  }
}
