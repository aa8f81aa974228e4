import type { GateAnswer } from '../report/release-answers.js';
import { type JudgeOptions, withJudgedRelease } from './judge-release.js';

export type GateOptions = JudgeOptions;

/** Says whether the ledger supports every required claim for these bytes. It runs no case. */
export function gate(options: GateOptions = {}): Promise<GateAnswer> {
  return withJudgedRelease(options, ({ subject, project, assessment, records, trust, omitted }) => {
    const { ok, ...standing } = assessment;
    const { intact, trusted, findings, checkpoint } = records.reading;
    return {
      ok,
      subject: subject.release,
      ...standing,
      omitted,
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
