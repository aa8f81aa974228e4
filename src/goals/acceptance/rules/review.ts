import { ProofError } from '../../../core/errors.js';
import type { ReviewVerdict } from '../../../core/generated/types.js';
import { criteriaOfTask, criterionOf, isRequired, taskOf } from '../lookup.js';
import { type DigestOf, statusOf } from '../status.js';
import { type Criterion, type Goal, workersOn } from '../state.js';
import { type Caller, changesTo, type Decision, type Judgement } from './decision.js';
import { commandToRun, requireEvidence, requireStrongEvidence, type Statement } from './evidence.js';

const ASK_ANOTHER =
  'Ask a reviewer with a key of its own, whose server runs as `proofledger mcp --as reviewer`.';

export function checkConfirmation(goal: Goal, id: string, statement: Statement, caller: Caller): void {
  const criterion = criterionOf(goal, id);
  requireIndependent(workersOn(goal, criterion), `criterion "${id}"`, caller);
  if (criterion.assertion?.status !== 'passed') {
    const message = `criterion "${id}" is ${criterion.assertion?.status ?? 'pending'}, so there is no pass to confirm`;
    throw new ProofError('not-self-claimed', message, 'The worker validates it first.');
  }
  requireStrongEvidence(criterion.spec, statement);
  requireEvidence(criterion.spec, statement);
}

/** A task in progress completes with the last of its required criteria. */
export function decideConfirmation(goal: Goal, judgement: Judgement, digestOf: DigestOf): Decision[] {
  const { required = true, task_ids = [] } = judgement.criterion;
  const completed = task_ids.filter(
    (task) =>
      required &&
      taskOf(goal, task).status === 'in_progress' &&
      openAfter(goal, task, [judgement], digestOf).length === 0,
  );
  return [
    { goal: goal.id, ...judgement },
    ...completed.flatMap((task) => changesTo(goal, { kind: 'task-updated', task, status: 'completed' })),
  ];
}

export function checkReview(
  goal: Goal,
  id: string,
  verdicts: readonly ReviewVerdict[],
  caller: Caller,
): void {
  const { workers } = taskOf(goal, id);
  const own = criteriaOfTask(goal, id);
  requireIndependent(workers, `task "${id}"`, caller);
  // With nobody's work to review, one key could pass a whole goal.
  if (workers.length === 0 && !own.some(({ claimant }) => claimant)) {
    throw new ProofError(
      'task-not-claimed',
      `nobody has worked on task "${id}"`,
      'A worker claims it first.',
    );
  }
  const judged = new Set<Criterion>();
  for (const verdict of verdicts) {
    const criterion = criterionOf(goal, verdict.criterion_id);
    const { spec } = criterion;
    if (!own.includes(criterion) || judged.has(criterion)) {
      const fault = judged.has(criterion) ? 'has two verdicts' : `does not belong to task "${id}"`;
      const next = `Give one verdict on each of: ${own.map((one) => one.spec.id).join(', ') || 'none'}.`;
      throw new ProofError('invalid-verdicts', `criterion "${spec.id}" ${fault}`, next);
    }
    judged.add(criterion);
    requireIndependent(workersOn(goal, criterion), `criterion "${spec.id}"`, caller);
    requireEvidence(spec, verdict);
    if (verdict.status === 'passed' && !commandToRun(spec, verdict)) requireStrongEvidence(spec, verdict);
  }
}

export function decideReview(
  goal: Goal,
  task: string,
  judgements: readonly Judgement[],
  digestOf: DigestOf,
): Decision[] {
  const status = openAfter(goal, task, judgements, digestOf).length === 0 ? 'completed' : 'in_progress';
  return [
    ...judgements.map((judgement) => ({ goal: goal.id, ...judgement })),
    ...changesTo(goal, { kind: 'task-updated', task, status }),
  ];
}

/** The ids of a task's required criteria that would still lack a confirmed pass after these verdicts. */
export function openAfter(
  goal: Goal,
  task: string,
  judgements: readonly Judgement[],
  digestOf: DigestOf,
): string[] {
  const holds = (criterion: Criterion): boolean => {
    const verdict = judgements.find((one) => one.criterion.id === criterion.spec.id)?.verdict;
    return verdict ? verdict.status === 'passed' : statusOf(criterion, digestOf) === 'confirmed';
  };
  return criteriaOfTask(goal, task)
    .filter((criterion) => isRequired(criterion) && !holds(criterion))
    .map(({ spec }) => spec.id);
}

function requireIndependent(workers: readonly string[], work: string, { key, mayReview }: Caller): void {
  if (workers.includes(key)) {
    throw new ProofError('self-review', `this key worked on ${work}, so it cannot judge it`, ASK_ANOTHER);
  }
  if (!mayReview) throw new ProofError('not-a-reviewer', 'this key was admitted as a worker', ASK_ANOTHER);
}
