import type { GoalContract, JudgeVerdict, Reading, Release } from '../../core/generated/types.js';

export const DRIFT_QUESTIONS = {
  'off-goal': 'the change serves no stated goal',
  'no-improvement': 'nothing shows an improvement',
  complexity: 'complexity grew out of proportion',
  'not-progress': 'a user would not call it progress',
  proxy: 'a proxy has replaced the intent',
} as const;

export type DriftId = keyof typeof DRIFT_QUESTIONS;
export type DriftAnswer = 'yes' | 'no' | 'unknown';

export interface Drift {
  id: DriftId;
  question: string;
  answer: DriftAnswer;
  supplied: boolean;
}

export interface Thresholds {
  accept: number;
  stop: number;
  rollback: number;
}

/** A contract with its defaults filled in. */
export interface ResolvedContract {
  contract: GoalContract;
  thresholds: Thresholds;
  budget: number;
  patience: number;
}

export interface ScoredCriterion extends Reading {
  kind: 'check' | 'measure' | 'supplied';
  weight: number;
  score: number;
  confidence: 'high' | 'low';
  /** Null when it could not be measured. */
  met: boolean | null;
  /** Against the blessed state. */
  change: 'better' | 'same' | 'worse' | 'unknown';
  blessed: Reading['value'];
  target?: number;
}

export interface Decision {
  verdict: JudgeVerdict;
  /** Which of the seven rules matched. */
  rule: number;
  confidence: number;
  /** Why it is a STOP. */
  stop?: 'achieved' | 'budget' | 'plateau';
  /** Which state to go on from. */
  keep: 'candidate' | 'blessed';
  reasoning: string;
}

/** A blessed tree, and how to get it back. */
export interface KeptTree extends Release {
  /** The path of its archive, when no commit holds it. */
  archive?: string;
}

export interface GoalJudgeAnswer extends Decision {
  /** Accepted, or stopped as achieved. */
  ok: boolean;
  goal: string;
  score: number;
  thresholds: Thresholds;
  iteration: number;
  budget: number;
  criteria: ScoredCriterion[];
  /** Every failure condition. Its value is whether it held. */
  failures: Reading[];
  /** The names of those that fired. */
  violations: string[];
  drift: Drift[];
  next: string;
  candidate: Release;
  /** The state that the candidate was compared with. */
  blessed: KeptTree;
  /** How goal.yaml differs from the contract that was blessed, which is the one that was applied. */
  contractChanges: string[];
  warnings: string[];
}

export interface GoalBlessAnswer {
  goal: string;
  blessed: KeptTree;
  criteria: Reading[];
  failures: Reading[];
  /** How the contract differs from the one that was blessed before. */
  contractChanges: string[];
  warnings: string[];
}

export interface Question {
  /** The option that answers it. */
  option: string;
  flag: string;
  question: string;
  choices?: readonly string[];
}

export type GoalContractAnswer =
  | (ResolvedContract & { ok: true; file: string; warnings: string[]; blessed?: KeptTree })
  /** The goal is ambiguous, and nothing was written. */
  | { ok: false; ambiguous: string; questions: Question[] };

export type DriftAnswers = Partial<Record<DriftId, DriftAnswer>>;
