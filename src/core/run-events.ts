import type { Isolation, Release, Result } from './generated/types.js';

/** What a run tells its caller as it goes. */
export type RunEvent =
  | { type: 'planned'; subject: Release; trials: number; isolation: Isolation }
  | { type: 'started'; id: string; host: string }
  /** `output` is the cleaned text of each of the result's evidence files, by label. */
  | { type: 'finished'; result: Result; output: Record<string, string> }
  /** A slow step has begun. */
  | { type: 'note'; message: string }
  | { type: 'warning'; message: string };

/** A claim that a run was asked for, and cannot try here. */
export interface Skipped {
  id: string;
  host: string;
  reason: string;
}
