import type { Decision, Drift, ScoredCriterion, ResolvedContract } from '../answers/judge.js';
import type { Reading } from '../../core/generated/types.js';
import { count, listSome } from '../../core/text.js';

/** Everything that the verdict depends on. */
export interface Facts {
  settings: ResolvedContract;
  score: number;
  criteria: ScoredCriterion[];
  failures: Reading[];
  drift: Drift[];
  /** The tree is the blessed one, so there is nothing to accept or to roll back. */
  unchanged: boolean;
  /** The tree has changed, and some criterion is better. */
  improved: boolean;
  /** How goal.yaml differs from the blessed contract. */
  contractChanges: string[];
  /** Counted from 1, since the starting point. */
  iteration: number;
  /** Iterations in a row with no improvement, this one included. */
  idle: number;
}

/** The first of the seven rules that matches. */
export function decide(facts: Facts): Decision {
  const { score, improved } = facts;
  const { accept, rollback } = facts.settings.thresholds;
  const fired = firedConditions(facts.failures);
  if (fired.length > 0) return rollBack(1, 0.95, `A failure condition fired: ${listSome(fired)}.`);

  const drifted = facts.drift.filter(({ answer }) => answer === 'yes').map(({ question }) => question);
  if (drifted.length >= 2) return rollBack(2, 0.8, `The work has drifted: ${drifted.join('; ')}.`);

  const obstacles = obstaclesIn(facts);
  const achievement = obstacles.length === 0 && achieved(facts);
  if (achievement) {
    const reasoning = `The goal is achieved: ${achievement}.`;
    return { verdict: 'STOP', rule: 3, confidence: 0.9, stop: 'achieved', keep: 'candidate', reasoning };
  }
  const sound = improved && obstacles.length === 0;
  if (sound && score >= accept) {
    const reasoning = `The score, ${score}, reaches the accept threshold of ${accept}, with an improvement and no regression.`;
    return { verdict: 'ACCEPT_AS_BLESSED', rule: 4, confidence: 0.8, keep: 'candidate', reasoning };
  }
  const regressed = regressions(facts.criteria);
  if (score < rollback && regressed.length > 0 && !facts.unchanged) {
    return rollBack(
      5,
      0.85,
      `The score, ${score}, is below the rollback threshold of ${rollback}, and ${listSome(regressed)} got worse.`,
    );
  }
  const givingUp = reasonToGiveUp(facts);
  if (givingUp)
    return { verdict: 'STOP', rule: 6, confidence: 0.7, keep: sound ? 'candidate' : 'blessed', ...givingUp };

  const reasons = [
    ...(score < accept ? [`the score, ${score}, is below the accept threshold of ${accept}`] : []),
    ...(improved ? [] : ['nothing improved on the blessed state']),
    ...obstacles,
  ];
  return {
    verdict: 'CONTINUE',
    rule: 7,
    confidence: 0.6,
    keep: 'candidate',
    reasoning: `Not accepted: ${reasons.join('; ')}.`,
  };
}

export function firedConditions(failures: readonly Reading[]): string[] {
  return failures.filter(({ value }) => value === false).map(({ name }) => name);
}

function regressions(criteria: readonly ScoredCriterion[]): string[] {
  return criteria.filter(({ change }) => change === 'worse').map(({ name }) => name);
}

/** What keeps any score from being accepted. */
function obstaclesIn({ criteria, failures, contractChanges, unchanged }: Facts): string[] {
  const regressed = regressions(criteria);
  const lucky = unchanged ? criteria.filter(crossedTarget).map(({ name }) => name) : [];
  const unmeasured = [
    ...criteria.filter(({ met }) => met === null),
    ...failures.filter(({ value }) => value === null),
  ];
  return [
    ...(regressed.length > 0 ? [`there is a regression in ${listSome(regressed)}`] : []),
    ...(unmeasured.length > 0 ? [`${listSome(unmeasured.map(({ name }) => name))} went unmeasured`] : []),
    ...(lucky.length > 0 ? [`${listSome(lucky)} missed its target on this same tree`] : []),
    ...(contractChanges.length > 0 ? ['the contract was edited after it was blessed'] : []),
  ];
}

/** Whether the target lies between the blessed value, which missed it, and a better one. */
function crossedTarget({ met, change, target, blessed, value }: ScoredCriterion): boolean {
  if (!met || change !== 'better' || target === undefined) return false;
  return Math.sign(target - Number(blessed)) === Math.sign(Number(value) - Number(blessed));
}

function achieved({ criteria, score, improved, settings }: Facts): string | undefined {
  // A measure with no target can always get better, so nothing says that it is done.
  if (criteria.some(({ kind, target }) => kind === 'measure' && target === undefined)) return undefined;
  if (criteria.every(({ kind, met }) => kind !== 'supplied' && met))
    return 'every criterion meets its check or target';
  const { stop } = settings.thresholds;
  return improved && score >= stop ? `the score, ${score}, reaches the stop threshold of ${stop}` : undefined;
}

function reasonToGiveUp({
  iteration,
  idle,
  settings,
}: Facts): Pick<Decision, 'stop' | 'reasoning'> | undefined {
  if (iteration >= settings.budget) {
    return {
      stop: 'budget',
      reasoning: `The budget of ${count(settings.budget, 'iteration')} is spent, and the goal is not achieved.`,
    };
  }
  if (idle < settings.patience) return undefined;
  return {
    stop: 'plateau',
    reasoning: `A plateau: ${count(idle, 'iteration')} in a row brought no improvement, and the goal is not achieved.`,
  };
}

function rollBack(rule: number, confidence: number, reasoning: string): Decision {
  return { verdict: 'ROLLBACK', rule, confidence, keep: 'blessed', reasoning };
}
