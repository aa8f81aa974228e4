import type { GoalJudgeAnswer, KeptTree } from '../answers/judge.js';
import type { Release } from '../../core/generated/types.js';
import { nextStep } from './next-step.js';
import { decide, type Facts, firedIn } from './rules.js';
import { thresholdWarnings } from './terms.js';

/** The verdict, with all that it rests on. */
export function reportOf(facts: Facts, candidate: Release, blessed: KeptTree): GoalJudgeAnswer {
  const { terms, score, iteration, criteria, failures, drift, contractChanges } = facts;
  const decision = decide(facts);
  return {
    ok: decision.verdict === 'ACCEPT_AS_BLESSED' || decision.stop === 'achieved',
    ...decision,
    score,
    next: nextStep(decision, facts, blessed),
    goal: terms.contract.goal,
    thresholds: terms.thresholds,
    iteration,
    budget: terms.budget,
    criteria,
    failures,
    violations: firedIn(failures),
    drift,
    candidate,
    blessed,
    contractChanges,
    warnings: [...thresholdWarnings(terms), ...noiseWarnings(facts)],
  };
}

function noiseWarnings({ unchanged, criteria }: Facts): string[] {
  const moved = criteria.filter(
    ({ supplied, change }) => !supplied && (change === 'better' || change === 'worse'),
  );
  const cause =
    'it needs a tolerance, or it depends on something outside the tree, such as a file that git ignores';
  return unchanged ? moved.map(({ name }) => `${name} reads differently on the same tree: ${cause}`) : [];
}
