import type { CriterionView, GoalSummary, GoalView, TaskView } from '../answers/acceptance.js';
import { isRequired } from './lookup.js';
import { type BasisOf, criteriaObstacles, lastSaid } from './standing.js';
import type { Criterion, Goal, Task } from './state.js';

export function goalView({ id, title, description, date, abandoned, role }: Goal): GoalView {
  return { id, title, description, createdAt: Date.parse(date), abandoned, role };
}

export function criterionView(criterion: Criterion, basisOf: BasisOf): CriterionView {
  const { spec, word, amendment } = criterion;
  const said = lastSaid(criterion);
  const passed = said?.status === 'passed';
  return {
    id: spec.id,
    description: spec.description,
    required: isRequired(criterion),
    method: spec.method ?? (spec.verify_command ? 'command' : 'manual'),
    taskIds: spec.task_ids ?? [],
    dependsOn: spec.depends_on ?? [],
    verifyCommand: spec.verify_command,
    artifacts: spec.artifacts,
    status: said?.status ?? 'pending',
    selfClaimed: passed && !word?.reviewed,
    stale: passed && said.basis !== basisOf(criterion),
    evidence: said?.evidence,
    evidenceType: said?.evidence_type,
    note: word?.note,
    lowConfidence: said?.evidence_type === 'text',
    validatedBy: criterion.claimant,
    reviewedBy: word?.reviewed ? word.signer : undefined,
    addedAfterLock: amendment !== undefined,
    amendReason: amendment,
    updatedAt: Date.parse(said?.date ?? criterion.date),
  };
}

export function criteriaViews(criteria: Iterable<Criterion>, basisOf: BasisOf): CriterionView[] {
  return [...criteria].map((criterion) => criterionView(criterion, basisOf));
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

export function summaryOf(goal: Goal, basisOf: BasisOf): GoalSummary {
  const views = criteriaViews(goal.criteria.values(), basisOf);
  const counted = (holds: (view: CriterionView) => boolean): number => views.filter(holds).length;
  return {
    allRequiredPassed: criteriaObstacles(goal, basisOf).length === 0,
    passedCount: counted(({ status }) => status === 'passed'),
    selfClaimedCount: counted(({ selfClaimed }) => selfClaimed),
    staleCount: counted(({ stale }) => stale),
    failedCount: counted(({ status }) => status === 'failed'),
    totalCount: views.length,
  };
}
