import type { CriterionStatus, EvidenceType, StatedRole, TaskStatus } from '../../core/generated/types.js';

// What the acceptance tools and `goal status` show. Times are milliseconds since 1970, and keys are fingerprints.

export interface GoalView {
  id: string;
  title: string;
  description?: string;
  createdAt: number;
  abandoned: boolean;
  /** The owner or reviewer who agreed that it stays unfinished. */
  abandonmentAcceptedBy?: string;
  role?: StatedRole;
}

export interface CriterionView {
  id: string;
  description: string;
  required: boolean;
  method: string;
  taskIds: string[];
  dependsOn: string[];
  verifyCommand?: string;
  artifacts?: string[];
  status: CriterionStatus;
  /** A pass that no second key has confirmed. */
  selfClaimed: boolean;
  /** A pass whose files have changed since. */
  stale: boolean;
  evidence?: string;
  evidenceType?: EvidenceType;
  /** What the caller gave as evidence, where the verify_command decided. */
  note?: string;
  lowConfidence: boolean;
  validatedBy?: string;
  reviewedBy?: string;
  addedAfterLock: boolean;
  amendReason?: string;
  updatedAt: number;
}

export interface TaskView {
  id: string;
  description: string;
  deliverable: string;
  dependsOn: string[];
  status: TaskStatus;
  claimedBy?: string;
  updatedAt: number;
}

export interface GoalSummary {
  /** Each is confirmed, and none is stale. */
  allRequiredPassed: boolean;
  /** Self-claimed and stale passes included. */
  passedCount: number;
  selfClaimedCount: number;
  staleCount: number;
  failedCount: number;
  totalCount: number;
}

/** The active goal as a whole. */
export interface GoalReport {
  goalId: string | null;
  goal: GoalView | null;
  /** Whether the goal can be completed. */
  allowed: boolean;
  reason: string;
  criteria: CriterionView[];
  taskPlan: TaskView[];
  summary: GoalSummary | null;
  /** The other goals that were locked and never finished. */
  unfinished: GoalView[];
}

export interface GoalCheckAnswer extends GoalReport {
  ok: boolean;
}

/** A stop hook's answer, in the form that Claude Code and Codex both read. Empty lets the agent stop. */
export interface HookAnswer {
  decision?: 'block';
  /** For the agent. */
  reason?: string;
  /** For the user. */
  systemMessage?: string;
}
