// The public library (docs/library.md). Whatever is exported here is promised for good.
export { ProofError } from './core/errors.js';

export { audit, type AuditOptions } from './verbs/audit.js';
// `export` is a reserved word, so the verb has a second name for an import list.
export { exportRelease as export, exportRelease, type ExportOptions } from './verbs/export.js';
export { gate, type GateOptions } from './verbs/gate.js';
export { goalBless, type GoalBlessOptions } from './verbs/goal-bless.js';
export { goalCheck, type GoalCheckOptions } from './verbs/goal-check.js';
export { goalContract, type GoalContractOptions } from './verbs/goal-contract.js';
export { goalJudge, type GoalJudgeOptions } from './verbs/goal-judge.js';
export { goalStatus, type GoalStatusOptions } from './verbs/goal-status.js';
export { init, type InitOptions } from './verbs/init.js';
export {
  addKey,
  type AddKeyOptions,
  removeKey,
  type RemoveKeyOptions,
  showKey,
  type ShowKeyOptions,
} from './verbs/key.js';
export { lint, type LintOptions } from './verbs/lint.js';
export { log, type LogOptions } from './verbs/log.js';
export { merge, type MergeOptions } from './verbs/merge.js';
export { evaluateMission, type EvaluateMissionOptions } from './verbs/mission-eval.js';
export { missionValidate, type MissionValidateOptions } from './verbs/mission-validate.js';
export { pack, type PackOptions } from './verbs/pack.js';
export { replay, type ReplayOptions } from './verbs/replay.js';
export { report, type ReportOptions } from './verbs/report.js';
export { review, type ReviewOptions } from './verbs/review.js';
export { run, type RunOptions } from './verbs/run.js';
export { show, type ShowOptions } from './verbs/show.js';
export { withhold, type WithholdOptions } from './verbs/withhold.js';

export type { GoalCheckAnswer, GoalReport } from './answers/acceptance.js';
export type { ExportAnswer, ExportAuditAnswer, ReplayAnswer } from './answers/export.js';
export type { InitAnswer } from './answers/init.js';
export type { GoalBlessAnswer, GoalContractAnswer, GoalJudgeAnswer } from './answers/judge.js';
export type {
  AuditAnswer,
  KeyChangeAnswer,
  LogAnswer,
  MergeAnswer,
  ShowAnswer,
  ShowKeyAnswer,
  WithholdAnswer,
} from './answers/ledger.js';
export type { LintAnswer } from './answers/lint.js';
export type { MissionEvalAnswer, MissionValidateAnswer } from './answers/mission.js';
export type { GateAnswer, PackAnswer, ReviewAnswer, RunAnswer } from './answers/release.js';
export type { ReportAnswer } from './answers/report.js';

// The parts that several options and answers share.
export type { ClaimStatus } from './core/assessment.js';
export type { Finding, Release, Result } from './core/generated/types.js';
export type { RunEvent } from './core/run-events.js';
export type { LedgerFinding } from './ledger/entry.js';
