import type { Assessment } from '../core/assessment.js';
import type { GateInput } from './input.js';
import { assess as assessV1 } from './v1/assess.js';

export interface GateRules {
  version: number;
  /** Where each claim stands, given the records. It does no I/O. */
  assess(input: GateInput): Assessment;
}

export const CURRENT_RULES: GateRules = { version: 1, assess: assessV1 };

/**
 * Oldest first. An export is audited by the version that it names, so a released version must never decide otherwise
 * than it did. To correct a rule, add a version.
 */
export const RULES: readonly GateRules[] = [CURRENT_RULES];
