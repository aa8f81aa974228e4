import { type Attested, claimKey, claimKeyOf, type ClaimStatus } from '../../core/assessment.js';
import type { Claim, Result } from '../../core/generated/types.js';
import type { Cell, GateInput } from '../input.js';
import { objectionToPass, type Trial } from './trials.js';

/** The decisions that a later version may make in its own way. */
export interface Steps {
  /** The systems that count as required where the policy names none. */
  systemsRunOn(input: GateInput): readonly string[];
  /** Whether a claim that may be skipped serves as its family's positive or negative case. */
  completesPair(skippable: { claim: Claim; statuses: readonly ClaimStatus[] }, input: GateInput): boolean;
  /** The versions of Node on each of which a claim needs evidence. */
  nodesFor(claim: Claim, input: GateInput): readonly number[];
  /** The results of other claims that count for this one in a cell. */
  standIns(claim: Claim, cell: Cell, input: GateInput): Attested<Result>[];
  /** Why a pass does not count, if so. */
  objectionToPass(pass: Attested<Result>, input: GateInput): string | undefined;
  /** Whether a trial of a later run takes the place of an earlier one, which then no longer counts. */
  replaces(later: Trial, earlier: Trial): boolean;
  isLater(one: Result, other: Result, input: GateInput): boolean;
  /** Whether a waiver's `host` is that of a claim. */
  namesHost(host: string, claim: Claim, trials: readonly Trial[]): boolean;
  /** What the reason of a flaky claim ends with. */
  adviceOnFlaky(claim: Claim, failures: readonly Trial[]): string;
}

export const STEPS: Steps = {
  systemsRunOn: (input) => onTheseBytes(input).map((result) => result.environment_and_permissions.os),
  completesPair: ({ claim }, input) =>
    onTheseBytes(input).some((result) => claimKeyOf(result) === claimKey(claim)),
  nodesFor: (_claim, { policy }) => policy.require.node ?? [],
  standIns: () => [],
  objectionToPass,
  replaces: (later, earlier) => earlier.record.reason === 'harness' && later.record.reason !== 'harness',
  // Merges can reorder a ledger, so this goes by the date.
  isLater: (one, other) => Date.parse(one.date) >= Date.parse(other.date),
  namesHost: (host, claim) => host === claim.host,
  adviceOnFlaky: () => '',
};

function onTheseBytes({ results, release }: GateInput): Result[] {
  return results
    .map(({ predicate }) => predicate)
    .filter(({ release_or_commit }) => release_or_commit.digest === release.digest);
}
