// The three outcomes of a criterion that has no command, as observations for the runner.
import type { PartialReason } from '../../core/generated/types.js';
import type { Observation } from '../../core/observation.js';

export function passed(saw: string): Observation {
  return { saw };
}

export function failed(code: string, message: string, fix = ''): Observation {
  return { findings: [{ code, severity: 'error', message, fix }] };
}

export function pending(reason: PartialReason, detail: string, next = ''): Observation {
  return { partialReason: { reason, detail, next } };
}
