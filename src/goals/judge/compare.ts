import { type Drift, DRIFT_QUESTIONS, type DriftAnswers, type DriftId } from '../answers/judge.js';
import type { MeasuredTree } from '../../core/generated/types.js';
import type { JudgeHistory } from './history.js';
import { type Facts, firedConditions } from './rules.js';
import { scoreCriteria, weightedMean } from './score.js';
import { resolveContract } from './settings.js';

/** Compares a candidate with the blessed state and with the candidates before it, under the blessed contract. */
export function compareWithBlessed(
  history: JudgeHistory,
  candidate: MeasuredTree,
  answers: DriftAnswers,
  contractChanges: string[],
): Facts {
  const { blessing, judgements } = history;
  const criteria = scoreCriteria(blessing.contract, candidate, blessing.state);
  const unchanged = candidate.tree.digest === blessing.state.tree.digest;
  // On the same bytes, a better number is noise.
  const better = unchanged ? [] : criteria.filter(({ change }) => change === 'better');
  const improved = better.length > 0;
  // The drift questions that the measurements answer, where the caller does not.
  const seen: DriftAnswers = {};
  if (better.some(({ supplied }) => !supplied))
    Object.assign(seen, { 'off-goal': 'no', 'no-improvement': 'no' });
  else if (unchanged || (!improved && criteria.every(({ change }) => change !== 'unknown')))
    seen['no-improvement'] = 'yes';
  const drift = driftOf(answers, seen);

  const discarded =
    firedConditions(candidate.failures).length > 0 ||
    drift.filter(({ answer }) => answer === 'yes').length >= 2;
  const progress = !discarded && better.some(({ name }) => isBestSoFar(history, candidate, name));
  const lastProgress = judgements.findLastIndex((judgement) => judgement.progress);
  return {
    settings: resolveContract(blessing.contract),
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

/** Whether it beats every earlier candidate too. Otherwise one gain would count as progress in each iteration. */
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
