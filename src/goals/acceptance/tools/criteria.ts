import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { ProofError } from '../../../core/errors.js';
import { isWithin, slashedPath } from '../../../core/folders.js';
import type { Assertion, ToolArguments } from '../../../core/generated/types.js';
import { currentInputs } from '../inputs.js';
import { assertionFor, judgementFor } from '../assertions.js';
import type { Journal } from '../journal.js';
import { criterionOf, lockedGoal } from '../lookup.js';
import { changesTo } from '../rules/decision.js';
import { chooseCommand, requireEvidence, type Statement } from '../rules/evidence.js';
import { checkConfirmation, decideConfirmation } from '../rules/review.js';
import { runCheck } from '../run-check.js';
import type { Goal } from '../state.js';
import { criterionView, summaryOf } from '../views.js';

export async function validateCriterion(
  journal: Journal,
  id: string,
  statement: Statement,
  signal?: AbortSignal,
): Promise<object> {
  const goal = lockedGoal(await journal.read());
  const { spec } = criterionOf(goal, id);
  requireEvidence(spec, statement);
  const assertion = await assertionFor(journal, spec, statement, signal);
  return recordValidation(journal, goal, id, assertion);
}

export async function runAndValidate(
  journal: Journal,
  { criterion_id: id, command: given, cwd, timeout_ms }: NonNullable<ToolArguments['run_and_validate']>,
  signal?: AbortSignal,
): Promise<object> {
  const goal = lockedGoal(await journal.read());
  const { spec } = criterionOf(goal, id);
  const folder = folderIn(journal.project.dir, cwd);
  const command = chooseCommand(spec, given, folder);
  const { assertion, output } = await runCheck(journal, spec, {
    command,
    folder,
    timeoutMs: timeout_ms,
    signal,
  });
  return { ...(await recordValidation(journal, goal, id, assertion)), commandOutput: output };
}

export async function confirmCriterion(
  journal: Journal,
  id: string,
  statement: Statement,
  signal?: AbortSignal,
): Promise<object> {
  const asked = lockedGoal(await journal.read());
  const caller = await journal.caller();
  checkConfirmation(asked, id, statement, caller);
  const judgement = await judgementFor(journal, criterionOf(asked, id).spec, statement, signal);
  const digestOf = await currentInputs(journal.project, asked);
  const goal = await journal.change(asked, (now) => {
    checkConfirmation(now, id, statement, caller);
    return decideConfirmation(now, judgement, digestOf);
  });
  return answerOn(journal, goal, id);
}

async function recordValidation(
  journal: Journal,
  goal: Goal,
  id: string,
  assertion: Assertion,
): Promise<object> {
  const after = await journal.change(goal, (now) =>
    changesTo(now, { kind: 'validated', criterion: id, assertion }),
  );
  return answerOn(journal, after, id);
}

async function answerOn(journal: Journal, goal: Goal, id: string): Promise<object> {
  const digestOf = await currentInputs(journal.project, goal);
  return {
    goalId: goal.id,
    criterion: criterionView(criterionOf(goal, id), digestOf),
    summary: summaryOf(goal, digestOf),
  };
}

/** Empty for the project's own folder. */
function folderIn(dir: string, cwd = '.'): string {
  const path = resolve(dir, cwd);
  if (isWithin(dir, path) && statSync(path, { throwIfNoEntry: false })?.isDirectory())
    return slashedPath(dir, path);
  throw new ProofError(
    'invalid-args',
    `cwd ${cwd} is not a folder in ${dir}`,
    'Give a folder of the project, or none.',
  );
}
