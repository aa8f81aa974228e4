import type { ReviewVerdict, TaskStatus } from '../../../core/generated/types.js';
import { currentInputs } from '../inputs.js';
import { judgementFor } from '../assertions.js';
import type { Journal } from '../journal.js';
import { criteriaOfTask, criterionOf, lockedGoal, taskOf } from '../lookup.js';
import type { Judgement } from '../rules/decision.js';
import { checkReview, decideReview, openAfter } from '../rules/review.js';
import { decideClaim, decideClaimNext, decideProgress, nextTask } from '../rules/tasks.js';
import { criteriaViews, summaryOf, taskView } from '../views.js';

export async function claimTask(journal: Journal, id?: string): Promise<object> {
  const asked = lockedGoal(await journal.read());
  const claimsSeen = id === undefined ? 0 : taskOf(asked, id).workers.length;
  const digestOf = await currentInputs(journal.project, asked);
  let claimed: string | undefined;
  const goal = await journal.change(asked, (now) => {
    claimed = id ?? nextTask(now)?.id;
    return id === undefined ? decideClaimNext(now) : decideClaim(now, id, claimsSeen, digestOf);
  });
  if (claimed === undefined) return { goalId: goal.id, task: null, criteria: [] };
  return {
    goalId: goal.id,
    task: taskView(taskOf(goal, claimed)),
    criteria: criteriaViews(criteriaOfTask(goal, claimed), digestOf),
  };
}

export async function updateTask(journal: Journal, id: string, status: TaskStatus): Promise<object> {
  const goal = await journal.change(lockedGoal(await journal.read()), (now) =>
    decideProgress(now, id, status),
  );
  return {
    goalId: goal.id,
    taskId: id,
    status,
    summary: summaryOf(goal, await currentInputs(journal.project, goal)),
  };
}

export async function reviewTask(
  journal: Journal,
  id: string,
  verdicts: readonly ReviewVerdict[],
  signal?: AbortSignal,
): Promise<object> {
  const asked = lockedGoal(await journal.read());
  const caller = await journal.caller();
  checkReview(asked, id, verdicts, caller);
  const judgements: Judgement[] = [];
  for (const verdict of verdicts) {
    judgements.push(
      await judgementFor(journal, criterionOf(asked, verdict.criterion_id).spec, verdict, signal),
    );
  }

  const digestOf = await currentInputs(journal.project, asked);
  let blockingCriteria: string[] = [];
  const goal = await journal.change(asked, (now) => {
    checkReview(now, id, verdicts, caller);
    blockingCriteria = openAfter(now, id, judgements, digestOf);
    return decideReview(now, id, judgements, digestOf);
  });
  const next = nextTask(goal);
  return {
    goalId: goal.id,
    taskCompleted: blockingCriteria.length === 0,
    blockingCriteria,
    nextTask: next ? taskView(next) : null,
    criteria: criteriaViews(criteriaOfTask(goal, id), await currentInputs(journal.project, goal)),
  };
}
