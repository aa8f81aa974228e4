import type { GateAnswer } from '../publish/answers/release.js';
import type { JudgeOptions } from '../core/options.js';
import { hasBuild, withAssessedRelease } from './shared/assess-release.js';

export type GateOptions = JudgeOptions;

const BUILDS_AGAIN =
  'this judged the last build, and publishing the folder builds again. To ship these very bytes, publish the archive from `pack --out`.';

/** Says whether the ledger supports every required claim for these bytes. It runs no case. */
export function gate(options: GateOptions = {}): Promise<GateAnswer> {
  return withAssessedRelease(options, (judged) => {
    const { subject, project, assessment, records, trust, omitted } = judged;
    const { ok, ...standing } = assessment;
    const { intact, trusted, findings, checkpoint } = records.reading;
    return {
      ok,
      subject: subject.release,
      ...standing,
      omitted,
      warnings: ok && hasBuild(judged) ? [BUILDS_AGAIN] : [],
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
