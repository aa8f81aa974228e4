// The public library (docs/library.md). Whatever is exported here is promised for good.
export { ProofError } from './core/errors.js';

export { audit, type AuditOptions } from './commands/audit.js';
// `export` is a reserved word, so the verb has a second name for an import list.
export { exportRelease as export, exportRelease } from './commands/workspace/export.js';
export type { ExportOptions } from './commands/export.js';
export { gate } from './commands/workspace/gate.js';
export type { AssessOptions as GateOptions } from './core/options.js';
export { goalBless, type GoalBlessOptions } from './goals/commands/goal-bless.js';
export {
  goalCheck,
  type GoalCheckOptions,
  goalStatus,
  type GoalStatusOptions,
} from './goals/commands/goal-acceptance.js';
export { goalContract, type GoalContractOptions } from './goals/commands/goal-contract.js';
export { goalJudge, type GoalJudgeOptions } from './goals/commands/goal-judge.js';
export { init, type InitOptions } from './commands/init.js';
export {
  addKey,
  type AddKeyOptions,
  removeKey,
  type RemoveKeyOptions,
  showKey,
  type ShowKeyOptions,
} from './commands/key.js';
export { lint, type LintOptions } from './commands/lint.js';
export { log, type LogOptions } from './commands/log.js';
export { merge, type MergeOptions } from './commands/merge.js';
export { evaluateMission, type EvaluateMissionOptions } from './goals/commands/mission-eval.js';
export { missionValidate, type MissionValidateOptions } from './goals/commands/mission-validate.js';
export { pack } from './commands/workspace/pack.js';
export type { PackOptions } from './commands/pack.js';
export type { PublishOptions } from './commands/publish.js';
export { publish } from './commands/workspace/publish.js';
export { replay, type ReplayOptions } from './commands/replay.js';
export { report } from './commands/workspace/report.js';
export type { ReportOptions } from './commands/report.js';
export { review, type ReviewOptions } from './commands/review.js';
export { run, type RunOptions } from './commands/workspace/run.js';
export { show, type ShowOptions } from './commands/show.js';
export { withhold, type WithholdOptions } from './commands/withhold.js';

export type { GoalCheckAnswer, GoalReport } from './goals/answers/acceptance.js';
export type { ExportAnswer, ExportAuditAnswer, ReplayAnswer } from './publish/answers/export.js';
export type { InitAnswer } from './publish/answers/init.js';
export type { GoalBlessAnswer, GoalContractAnswer, GoalJudgeAnswer } from './goals/answers/judge.js';
export type {
  AuditAnswer,
  KeyChangeAnswer,
  LogAnswer,
  MergeAnswer,
  ShowAnswer,
  ShowKeyAnswer,
  WithholdAnswer,
} from './publish/answers/ledger.js';
export type { MissionEvalAnswer, MissionValidateAnswer } from './goals/answers/mission.js';
export type { PublishAnswer } from './publish/answers/publish.js';
export type { GateAnswer, PackAnswer, ReviewAnswer, RunAnswer } from './publish/answers/release.js';
export type { LintAnswer, ReportAnswer } from './publish/answers/report.js';

// The parts that several options and answers share.
export type { ClaimStatus } from './core/assessment.js';
export type { Finding, Release, Result } from './core/generated/types.js';
export type { RunEvent } from './core/run-events.js';
export type { LedgerFinding } from './ledger/entry.js';
