import type { CriterionView, GoalSummary, GoalView, TaskView } from '../answers/acceptance.js';
import { isRequired } from './lookup.js';
import { type DigestOf, criteriaObstacles, latestAssertion } from './status.js';
import type { Criterion, Goal, Task } from './state.js';

export function goalView({ id, title, description, date, abandoned, acceptedBy, role }: Goal): GoalView {
  const [abandonmentAcceptedBy] = acceptedBy;
  return { id, title, description, createdAt: Date.parse(date), abandoned, abandonmentAcceptedBy, role };
}

export function criterionView(criterion: Criterion, digestOf: DigestOf): CriterionView {
  const { spec, assertion, amendment } = criterion;
  const latest = latestAssertion(criterion);
  const passed = latest?.status === 'passed';
  return {
    id: spec.id,
    description: spec.description,
    required: isRequired(criterion),
    method: spec.method ?? (spec.verify_command ? 'command' : 'manual'),
    taskIds: spec.task_ids ?? [],
    dependsOn: spec.depends_on ?? [],
    verifyCommand: spec.verify_command,
    artifacts: spec.artifacts,
    status: latest?.status ?? 'pending',
    selfClaimed: passed && !assertion?.reviewed,
    stale: passed && latest.basis !== digestOf(criterion),
    evidence: latest?.evidence,
    evidenceType: latest?.evidence_type,
    note: assertion?.note,
    lowConfidence: latest?.evidence_type === 'text',
    validatedBy: criterion.claimant,
    reviewedBy: assertion?.reviewed ? assertion.signer : undefined,
    addedAfterLock: amendment !== undefined,
    amendReason: amendment,
    updatedAt: Date.parse(latest?.date ?? criterion.date),
  };
}

export function criteriaViews(criteria: Iterable<Criterion>, digestOf: DigestOf): CriterionView[] {
  return [...criteria].map((criterion) => criterionView(criterion, digestOf));
}

export function inBrief({ id, description, required, status, selfClaimed, stale }: CriterionView): object {
  return { id, description, required, status, selfClaimed, stale };
}

export function taskView({ id, spec, status, date, workers }: Task): TaskView {
  return {
    id,
    description: spec?.description ?? '',
    deliverable: spec?.deliverable ?? '',
    dependsOn: spec?.depends_on ?? [],
    status,
    claimedBy: workers.at(-1),
    updatedAt: Date.parse(date),
  };
}

export function planView({ tasks }: Goal): TaskView[] {
  return [...tasks.values()].filter(({ spec }) => spec).map(taskView);
}

export function summaryOf(goal: Goal, digestOf: DigestOf): GoalSummary {
  const views = criteriaViews(goal.criteria.values(), digestOf);
  const counted = (holds: (view: CriterionView) => boolean): number => views.filter(holds).length;
  return {
    allRequiredPassed: criteriaObstacles(goal, digestOf).length === 0,
    passedCount: counted(({ status }) => status === 'passed'),
    selfClaimedCount: counted(({ selfClaimed }) => selfClaimed),
    staleCount: counted(({ stale }) => stale),
    failedCount: counted(({ status }) => status === 'failed'),
    totalCount: views.length,
  };
}
