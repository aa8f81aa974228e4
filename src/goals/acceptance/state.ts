import type {
  AcceptanceEvent,
  Assertion,
  CriterionSpec,
  StatedRole,
  TaskSpec,
  TaskStatus,
  Verdict,
} from '../../core/generated/types.js';
import type { Caller } from './rules/decision.js';
import { isUnfinished } from './status.js';

/** Every goal of a ledger. It is built by applying the records in order, and only this file changes it. */
export interface Goals {
  /** Oldest first. */
  all: Map<string, Goal>;
  active?: Goal | undefined;
}

export interface Goal {
  id: string;
  title: string;
  description?: string | undefined;
  date: string;
  abandoned: boolean;
  /** As it was when it stopped being active. Retiring a reviewer's key later does not abandon every finished goal. */
  leftUnfinished: boolean;
  /** The keys that agreed to leave it unfinished, since it was last active. */
  acceptedBy: Set<string>;
  /** Whether the stop hook has told the user that it was left, since it was last active. */
  reported: boolean;
  role?: StatedRole;
  criteria: Map<string, Criterion>;
  /** The task plan. Until there is one, the tasks that criteria name. */
  tasks: Map<string, Task>;
  /** How often the stop hook sent each agent session back. */
  steered: Map<string, number>;
}

export interface Criterion {
  spec: CriterionSpec;
  date: string;
  /** Why it was added after the lock. */
  amendment?: string | undefined;
  /** The key that last claimed a pass. A later status does not clear it. */
  claimant?: string;
  /** The keys that claimed a pass while it had none. They may never review it, whoever claims it later. */
  authors: string[];
  /** The last validation or verdict. */
  assertion?: SignedAssertion & { reviewed: boolean };
  /** The last run of the verify_command since then. Its status counts instead, and a pass stays confirmed. */
  recheck?: SignedAssertion | undefined;
}

export interface SignedAssertion extends Assertion {
  signer: string;
  date: string;
}

export interface Task {
  id: string;
  spec?: TaskSpec;
  status: TaskStatus;
  date: string;
  /** The keys that worked on it, one for each claim. */
  workers: string[];
}

export function noGoals(): Goals {
  return { all: new Map() };
}

export function applyEvent(goals: Goals, event: AcceptanceEvent, { key: signer, mayReview }: Caller): void {
  const { goal: id, change, date } = event;
  if (change.kind === 'started' && !goals.all.has(id)) {
    const { title, description } = change;
    const empty = { criteria: new Map(), tasks: new Map(), steered: new Map() };
    goals.all.set(id, { id, title, description, date, ...empty, ...inForce() });
  }
  const goal = goals.all.get(id);
  if (!goal) return;
  const before = goals.active;
  if (change.kind === 'started' || change.kind === 'switched') {
    goals.active = Object.assign(goal, inForce());
  } else if (change.kind === 'abandoned' || change.kind === 'abandonment-accepted') {
    goal.abandoned = true;
    if (change.kind === 'abandonment-accepted' && mayReview) goal.acceptedBy.add(signer);
    if (goals.active === goal) goals.active = undefined;
  } else {
    changeGoal(goal, event, signer);
  }
  if (before && before !== goals.active) before.leftUnfinished = isUnfinished(before);
}

/** A verdict on one's own work is ignored. The tools refuse to write one, but another program could. */
export function applyVerdict(goals: Goals, verdict: Verdict, signer: string): void {
  if (!verdict.acceptance || verdict.self_claimed) return;
  const goal = goals.all.get(verdict.acceptance.goal);
  const criterion = goal?.criteria.get(verdict.acceptance.criterion);
  if (!goal || !criterion || workersOn(goal, criterion).includes(signer)) return;
  criterion.assertion = { ...verdict.acceptance.assertion, signer, date: verdict.date, reviewed: true };
  criterion.recheck = undefined;
}

/** Retiring a key undoes what it confirmed or accepted, which then needs another reviewer. Its rejections stay. */
export function applyRetirement(goals: Goals, key: string): void {
  for (const { criteria, acceptedBy } of goals.all.values()) {
    acceptedBy.delete(key);
    for (const { assertion } of criteria.values()) if (assertion?.signer === key) assertion.reviewed = false;
  }
}

/** The keys that may not judge a criterion: those that claimed its pass, and those that worked on its tasks. */
export function workersOn(goal: Goal, { spec, claimant, authors }: Criterion): string[] {
  const workers = (spec.task_ids ?? []).flatMap((id) => goal.tasks.get(id)?.workers ?? []);
  return [...(claimant ? [claimant] : []), ...authors, ...workers];
}

function inForce(): Pick<Goal, 'abandoned' | 'leftUnfinished' | 'acceptedBy' | 'reported'> {
  return { abandoned: false, leftUnfinished: false, acceptedBy: new Set(), reported: false };
}

function changeGoal(goal: Goal, { change, date }: AcceptanceEvent, signer: string): void {
  switch (change.kind) {
    case 'locked':
      goal.role ??= change.role;
      break;
    case 'criterion-added':
      if (goal.criteria.has(change.criterion.id)) break;
      goal.criteria.set(change.criterion.id, {
        spec: change.criterion,
        date,
        amendment: change.reason,
        authors: [],
      });
      for (const id of change.criterion.task_ids ?? []) taskNamed(goal, id, date);
      break;
    case 'task-added': {
      const task = taskNamed(goal, change.task.id, date);
      task.spec ??= change.task;
      // The plan's order replaces the order in which criteria named the tasks.
      goal.tasks.delete(task.id);
      goal.tasks.set(task.id, task);
      break;
    }
    case 'task-claimed':
      Object.assign(taskNamed(goal, change.task, date), { status: 'in_progress', date }).workers.push(signer);
      break;
    case 'task-updated':
      Object.assign(taskNamed(goal, change.task, date), { status: change.status, date });
      break;
    case 'validated': {
      const criterion = goal.criteria.get(change.criterion);
      if (!criterion) break;
      if (change.assertion.status === 'passed') {
        if (criterion.assertion?.status !== 'passed') criterion.authors.push(signer);
        criterion.claimant = signer;
      }
      criterion.assertion = { ...change.assertion, signer, date, reviewed: false };
      criterion.recheck = undefined;
      break;
    }
    case 'rechecked': {
      const criterion = goal.criteria.get(change.criterion);
      if (criterion && isRecheckable(criterion)) criterion.recheck = { ...change.assertion, signer, date };
      break;
    }
    case 'abandonment-reported':
      goal.reported = true;
      break;
    case 'steered':
      goal.steered.set(change.session, (goal.steered.get(change.session) ?? 0) + 1);
      break;
    default:
  }
}

/** Whether the completion check may run its command again: it has one, and was last said to pass. */
export function isRecheckable({ spec, assertion }: Criterion): boolean {
  return spec.verify_command !== undefined && assertion?.status === 'passed';
}

function taskNamed(goal: Goal, id: string, date: string): Task {
  const task = goal.tasks.get(id) ?? { id, status: 'pending', date, workers: [] };
  goal.tasks.set(id, task);
  return task;
}
