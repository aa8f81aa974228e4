export { ProofError } from './core/errors.js';
export { run, type RunOptions } from './verbs/run.js';
export { gate, type GateOptions } from './verbs/gate.js';
export { review, type ReviewOptions } from './verbs/review.js';
export type { GateAnswer, ReviewAnswer, RunAnswer } from './report/release-answers.js';
export { pack, type PackAnswer, type PackOptions } from './verbs/pack.js';
export { report, type ReportAnswer, type ReportOptions } from './verbs/report.js';
export { init, type InitAnswer, type InitOptions } from './verbs/init.js';
export { lint, type LintOptions } from './verbs/lint.js';
export type { LintAnswer } from './report/terminal/lint.js';
export { audit, type AuditOptions } from './verbs/audit.js';
// `export` is a reserved word, so the verb has a second name for an import list.
export { exportRelease as export, exportRelease, type ExportOptions } from './verbs/export.js';
export { replay, type ReplayOptions } from './verbs/replay.js';
export type { ExportAnswer, ExportAuditAnswer, ReplayAnswer } from './report/export-answers.js';
export { log, type LogOptions } from './verbs/log.js';
export { show, type ShowOptions } from './verbs/show.js';
export { merge, type MergeOptions } from './verbs/merge.js';
export { withhold, type WithholdOptions } from './verbs/withhold.js';
export {
  addKey,
  type AddKeyOptions,
  removeKey,
  type RemoveKeyOptions,
  showKey,
  type ShowKeyOptions,
} from './verbs/key.js';
export type {
  AuditAnswer,
  KeyChangeAnswer,
  LogAnswer,
  MergeAnswer,
  ShowAnswer,
  ShowKeyAnswer,
  WithholdAnswer,
} from './report/ledger-answers.js';
export { goalContract, type GoalContractOptions } from './verbs/goal-contract.js';
export { goalBless, type GoalBlessOptions } from './verbs/goal-bless.js';
export { goalJudge, type GoalJudgeOptions } from './verbs/goal-judge.js';
export type { GoalBlessAnswer, GoalContractAnswer, GoalJudgeAnswer } from './core/judge-report.js';
export { missionValidate, type MissionValidateOptions } from './verbs/mission-validate.js';
export { evaluateMission, type EvaluateMissionOptions } from './verbs/mission-eval.js';
export type { MissionEvalAnswer, MissionValidateAnswer } from './report/terminal/mission.js';
export { goalStatus, type GoalStatusOptions } from './verbs/goal-status.js';
export { goalCheck, type GoalCheckAnswer, type GoalCheckOptions } from './verbs/goal-check.js';
export type { GoalReport } from './core/goal-views.js';
