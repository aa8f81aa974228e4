// A worker must not escape a failing goal by leaving it: by a reset, by starting another, or by switching to one.
import { ProofError } from '../../core/errors.js';
import { cutMiddle, listSome } from '../../core/text.js';
import type { Journal } from './journal.js';
import { goalOf } from './lookup.js';
import { changesTo } from './rules/decision.js';
import type { Goal, Goals } from './state.js';
import { completionOf, isUnfinished, recordedInputs } from './status.js';

/** The goals that were left unfinished, and whose abandonment nobody has accepted. */
export function unacceptedIn({ all }: Goals): Goal[] {
  return [...all.values()].filter(
    (goal) => goal.leftUnfinished && goal.acceptedBy.size === 0 && isUnfinished(goal),
  );
}

/** Says which goals were left and what to do, or nothing when there are none. */
export function describeAbandoned(goals: readonly Goal[]): string {
  const [first] = goals;
  if (!first) return '';
  const names = listSome(goals.map(({ id, title }) => (title ? `"${cutMiddle(title, 100)}" (${id})` : id)));
  const left =
    goals.length === 1
      ? `The goal ${names} was abandoned unfinished. ${completionOf(first, recordedInputs).reason}`
      : `The goals ${names} were abandoned unfinished.`;
  return `${left} Return with switch_goal, or have an owner or a reviewer accept that: proofledger goal abandon ${first.id}`;
}

/** For the stop hook: the same, but only of the goals that the user has not been told of yet. */
export async function reportAbandoned(journal: Journal): Promise<string> {
  let untold: Goal[] = [];
  await journal.write((goals) => {
    untold = unacceptedIn(goals).filter(({ reported }) => !reported);
    return untold.flatMap((goal) => changesTo(goal, { kind: 'abandonment-reported' }));
  });
  return describeAbandoned(untold);
}

export async function acceptAbandonment(journal: Journal, id: string, reason?: string): Promise<Goal> {
  const goal = goalOf(await journal.read({ all: true }), id);
  if (!(await journal.caller()).mayReview) {
    const next = 'An owner or a reviewer has to accept that a goal stays unfinished. Ask one.';
    throw new ProofError('not-a-reviewer', 'this key was admitted as a worker', next);
  }
  const change = { kind: 'abandonment-accepted', reason: reason && cutMiddle(reason, 2000) } as const;
  return journal.change(goal, (now) => changesTo(now, change));
}
