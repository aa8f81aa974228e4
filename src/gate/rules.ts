import type { Assessment } from '../core/assessment.js';
import type { Claim, Result, Waiver } from '../core/generated/types.js';
import type { GateInput } from './input.js';
import { assess as assessV1 } from './v1/assess.js';
import { waiversFor } from './v1/waivers.js';
import { assess as assessV2 } from './v2/assess.js';
import { STEPS } from './v2/steps.js';

export interface GateRules {
  version: number;
  /** Where each claim stands, given the records. It does no I/O. */
  assess(input: GateInput): Assessment;
}

export const CURRENT_RULES: GateRules = { version: 2, assess: assessV2 };

/**
 * Oldest first. An export is audited by the version that it names, so a released version must never decide otherwise
 * than it did. To correct a rule, add a version.
 */
export const RULES: readonly GateRules[] = [{ version: 1, assess: assessV1 }, CURRENT_RULES];

/** Whether, by today's rules, waivers cover all that went wrong in these results of a claim. */
export function isWaived(claim: Claim, results: readonly Result[], waivers: readonly Waiver[]): boolean {
  const trials = results.map((record) => ({ record, result: record.result }));
  return waiversFor(claim, trials, { isPaired: true, waivers }, STEPS).length > 0;
}
