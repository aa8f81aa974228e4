import { type Drift, DRIFT_QUESTIONS, type DriftAnswers, type DriftId } from '../answers/judge.js';
import type { MeasuredTree } from '../../core/generated/types.js';
import type { JudgeHistory } from './history.js';
import { type Facts, firedIn } from './rules.js';
import { scoreCriteria, weightedMean } from './score.js';
import { termsOf } from './terms.js';

/** Compares a candidate with the blessed state and with the candidates before it, under the blessed contract. */
export function weigh(
  course: JudgeHistory,
  candidate: MeasuredTree,
  answers: DriftAnswers,
  contractChanges: string[],
): Facts {
  const { blessing, judgements } = course;
  const criteria = scoreCriteria(blessing.contract, candidate, blessing.state);
  const unchanged = candidate.tree.digest === blessing.state.tree.digest;
  // On the same bytes, a better number is noise.
  const better = unchanged ? [] : criteria.filter(({ change }) => change === 'better');
  const improved = better.length > 0;
  const seen: DriftAnswers = {};
  if (better.some(({ supplied }) => !supplied))
    Object.assign(seen, { 'off-goal': 'no', 'no-improvement': 'no' });
  else if (unchanged || (!improved && criteria.every(({ change }) => change !== 'unknown')))
    seen['no-improvement'] = 'yes';
  const drift = driftOf(answers, seen);

  const discarded =
    firedIn(candidate.failures).length > 0 || drift.filter(({ answer }) => answer === 'yes').length >= 2;
  const progress = !discarded && better.some(({ name }) => isBestSoFar(course, candidate, name));
  const lastProgress = judgements.findLastIndex((judgement) => judgement.progress);
  return {
    terms: termsOf(blessing.contract),
    score: weightedMean(criteria),
    criteria,
    failures: candidate.failures,
    drift,
    unchanged,
    improved,
    contractChanges,
    iteration: judgements.length + 1,
    idle: progress ? 0 : judgements.length - lastProgress,
  };
}

function driftOf(answers: DriftAnswers, seen: DriftAnswers): Drift[] {
  return (Object.keys(DRIFT_QUESTIONS) as DriftId[]).map((id) => ({
    id,
    question: DRIFT_QUESTIONS[id],
    answer: answers[id] ?? seen[id] ?? 'unknown',
    supplied: answers[id] !== undefined,
  }));
}

/** Otherwise one early gain that was never accepted would count again in every later iteration. */
function isBestSoFar(
  { blessing, blessingId, judgements }: JudgeHistory,
  candidate: MeasuredTree,
  name: string,
): boolean {
  const contract = {
    ...blessing.contract,
    criteria: blessing.contract.criteria.filter((each) => each.name === name),
  };
  return judgements
    .filter((judgement) => judgement.blessing === blessingId && judgement.verdict !== 'ROLLBACK')
    .every(({ state }) => {
      const [scored] = scoreCriteria(contract, candidate, state);
      if (!scored || scored.blessed === null) return true;
      return scored.kind === 'supplied' ? scored.score > Number(scored.blessed) : scored.change === 'better';
    });
}
