import type { Decision, GoalJudgeAnswer, KeptTree, ScoredCriterion } from '../answers/judge.js';
import type { Release } from '../../core/generated/types.js';
import { shortDigest } from '../../core/digest.js';
import { decide, type Facts, firedConditions } from './rules.js';
import { thresholdWarnings } from './settings.js';

/** The verdict, with the facts behind it and the next step. */
export function reportOf(facts: Facts, candidate: Release, blessed: KeptTree): GoalJudgeAnswer {
  const { settings, score, iteration, criteria, failures, drift, contractChanges } = facts;
  const decision = decide(facts);
  return {
    ok: decision.verdict === 'ACCEPT_AS_BLESSED' || decision.stop === 'achieved',
    ...decision,
    score,
    next: nextStep(decision, facts, blessed),
    goal: settings.contract.goal,
    thresholds: settings.thresholds,
    iteration,
    budget: settings.budget,
    criteria,
    failures,
    violations: firedConditions(failures),
    drift,
    candidate,
    blessed,
    contractChanges,
    warnings: [...thresholdWarnings(settings), ...noiseWarnings(facts)],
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

function nextStep({ verdict, stop, keep }: Decision, facts: Facts, blessed: KeptTree): string {
  if (verdict === 'ROLLBACK') return `Go back to ${whereIs(blessed)}. The judge changed nothing.`;
  if (stop === 'achieved') return 'Keep the candidate, which is now the blessed state.';
  if (stop) {
    const kept =
      keep === 'candidate' ? 'the candidate, which improves on the blessed state' : whereIs(blessed);
    return `Keep ${kept}. To go on, set a new starting point with: proofledger goal bless`;
  }
  return verdict === 'CONTINUE'
    ? whatToTry(facts)
    : `The candidate is now the blessed state. ${whatToImprove(facts.criteria)}`;
}

function whereIs({ commit, digest, archive }: KeptTree): string {
  const tree = `the blessed state, digest ${shortDigest(digest)}`;
  if (!archive) return `${tree}, which is commit ${commit}`;
  return `${tree}, ${commit ? `commit ${commit} with uncommitted changes, ` : ''}kept as the tar.gz archive ${archive}`;
}

function whatToTry({ criteria, failures, contractChanges }: Facts): string {
  if (contractChanges.length > 0)
    return 'Restore goal.yaml, or adopt the edit on the record with: proofledger goal bless';
  const regressed = criteria.find(({ change }) => change === 'worse');
  if (regressed) return `Undo the regression in ${regressed.name}.`;
  const unmeasured = criteria.find(({ met }) => met === null) ?? failures.find(({ value }) => value === null);
  return unmeasured
    ? `Get a reading of ${unmeasured.name}: ${unmeasured.detail.split('\n')[0]}`
    : whatToImprove(criteria);
}

/** An unmet criterion goes first, and then the one that holds the score down most. */
function whatToImprove(criteria: readonly ScoredCriterion[]): string {
  const cost = ({ weight, score }: ScoredCriterion): number => weight * (1 - score);
  const open = criteria.filter(({ met, kind, target }) => !met || (kind !== 'check' && target === undefined));
  const [first] = open.sort((a, b) => Number(a.met) - Number(b.met) || cost(b) - cost(a));
  if (!first)
    return 'Change the tree, or record this reading as the starting point with: proofledger goal bless';
  const { name, kind, value, target } = first;
  if (kind === 'check') return `Next, make the check ${name} pass.`;
  return target === undefined
    ? `Next, improve ${name}.`
    : `Next, bring ${name} from ${value} to its target of ${target}.`;
}
