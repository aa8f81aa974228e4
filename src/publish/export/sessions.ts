// The sessions that an export holds of its prompt cases, which a replay plays in place of a model.
import { join } from 'node:path';
import { claimKey } from '../../core/assessment.js';
import type { Recording, Result } from '../../core/generated/types.js';
import { nestsDeeperThan, parseJson } from '../../core/json.js';
import { LIMITS } from '../../core/limits.js';
import { remembered } from '../../core/remember.js';
import { validatorFor } from '../../core/validators.js';
import { readEvidence } from '../../ledger/evidence.js';
import { TURNS } from '../../ledger/records/observed.js';
import type { Trial } from '../../run/select.js';
import type { SoundExport } from './check.js';
import { NAMES } from './layout.js';

export interface RecordedSession {
  result: Result;
  recording: Recording;
}

/** By claim. A claim that has no session which can be played is left out. */
export type Sessions = ReadonlyMap<string, readonly RecordedSession[]>;

export async function recordedSessions(
  dir: string,
  { records }: SoundExport,
  recorded: ReadonlyMap<string, readonly Result[]>,
): Promise<Sessions> {
  const sessions = new Map<string, RecordedSession[]>();
  for (const [key, trials] of recorded) {
    for (const result of trials) {
      const digest = result.evidence?.[TURNS];
      if (digest === undefined || wasCutOff(result)) continue;
      const stored = await readEvidence(join(dir, NAMES.ledger), digest, records.reading.head);
      const recording = stored.status === 'present' ? parseJson(stored.bytes.toString()) : undefined;
      if (!nestsDeeperThan(recording, LIMITS.nesting) && validatorFor('turns')(recording))
        remembered(sessions, key, () => []).push({ result, recording });
    }
  }
  return sessions;
}

/** A session that ran out of time has no last turn. */
function wasCutOff({ observed_evidence: { checks } }: Result): boolean {
  return checks.some(({ what }) => what === 'time');
}

/** A claim that has sessions gets one trial for each. */
export function withSessions(trials: readonly Trial[], sessions: Sessions): Trial[] {
  return trials.flatMap((trial) => {
    const own = sessions.get(claimKey(trial.claim));
    if (!own) return trial;
    return trial.number > 1
      ? []
      : own.map(({ recording }, index) => ({ ...trial, number: index + 1, recording }));
  });
}
