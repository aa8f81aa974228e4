import type { ErrorFields } from '../../core/errors.js';
import type { Release } from '../../core/generated/types.js';

export interface MissionValidateAnswer {
  ok: true;
  file: string;
  title: string;
  /** How many criteria there are, and how many nothing is bound to. */
  total: number;
  unbound: number;
}

export interface MissionCriterion {
  criterion: string;
  status: 'pass' | 'fail' | 'pending';
  passed: boolean;
  reason: string;
}

export interface MissionEvalAnswer {
  /** Every criterion passed. */
  ok: boolean;
  title: string;
  subject: Release;
  /** `N/M criteria passed`. */
  summary: string;
  passed: number;
  total: number;
  criteria: MissionCriterion[];
  /** What has changed since the last failing evaluation: its open criteria, their verdicts, and the files. */
  changes: string[];
  warnings: string[];
  /** What the mission asks for and the evaluation did not look at. */
  untested: string[];
  /** A verdict file is not in the format. Its criterion has failed. */
  error?: ErrorFields;
}
