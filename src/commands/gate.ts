import type { GateAnswer } from '../publish/answers/release.js';
import type { AssessOptions } from '../core/options.js';
import { hasBuild, withAssessedRelease } from './shared/assess-release.js';

export type GateOptions = AssessOptions;

const BUILDS_AGAIN =
  'this judged the last build, and publishing the folder builds again. To ship these very bytes, publish the archive from `pack --out`.';

/** Says whether the ledger supports every required claim for these bytes. It runs no case. */
export function gate(options: GateOptions = {}): Promise<GateAnswer> {
  return withAssessedRelease(options, (assessed) => {
    const { subject, project, assessment, records, trust, omitted } = assessed;
    const { ok, ...statuses } = assessment;
    const { intact, trusted, findings, checkpoint } = records.reading;
    return {
      ok,
      subject: subject.release,
      ...statuses,
      omitted,
      warnings: ok && hasBuild(assessed) ? [BUILDS_AGAIN] : [],
      interrupted: records.interrupted,
      ledger: project.ledger,
      intact,
      trusted,
      trust,
      findings,
      checkpoint,
    };
  });
}
