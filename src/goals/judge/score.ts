import type { ScoredCriterion } from '../answers/judge.js';
import type { GoalContract, GoalCriterion, MeasuredTree, Reading } from '../../core/generated/types.js';

type Value = Reading['value'];
type Change = ScoredCriterion['change'];

const SCORES = { better: 1, same: 0.7, partly: 0.5, unmet: 0 } as const;
const TOLERANCES = { quality: 0, balanced: 0.01, speed: 0.05 } as const;

/** Scores each criterion of a candidate against an earlier state. */
export function scoreCriteria(
  contract: GoalContract,
  candidate: MeasuredTree,
  earlier: MeasuredTree,
): ScoredCriterion[] {
  const readings = new Map(candidate.criteria.map((reading) => [reading.name, reading]));
  const before = new Map(earlier.criteria.map(({ name, value }) => [name, value]));
  const tolerance = TOLERANCES[contract.tolerances?.quality_vs_speed ?? 'quality'];
  return contract.criteria.map((criterion) => {
    const { name } = criterion;
    const reading = readings.get(name) ?? { name, value: null, supplied: false, detail: 'not measured' };
    return scoreCriterion({ tolerance, ...criterion }, reading, before.get(name) ?? null);
  });
}

export function weightedMean(criteria: readonly ScoredCriterion[]): number {
  const total = criteria.reduce((sum, { weight }) => sum + weight, 0);
  const mean = criteria.reduce((sum, { weight, score }) => sum + weight * score, 0) / total;
  return Math.round(mean * 10_000) / 10_000;
}

function scoreCriterion(criterion: GoalCriterion, reading: Reading, blessed: Value): ScoredCriterion {
  const { check, measure, target, weight = 1 } = criterion;
  const kind = check ? 'check' : measure ? 'measure' : 'supplied';
  const common = { ...reading, kind, weight, blessed, target } as const;
  const { value } = reading;
  // With no target, a number means nothing until there is another to compare it with.
  if (value === null || (kind === 'measure' && target === undefined && blessed === null)) {
    const detail = value === null ? reading.detail : 'the blessed state has no value to compare with';
    return { ...common, detail, score: SCORES.partly, confidence: 'low', met: null, change: 'unknown' };
  }
  if (kind === 'supplied') {
    const score = Number(value);
    return {
      ...common,
      score,
      confidence: 'low',
      met: score >= SCORES.same,
      change: suppliedChange(score, blessed),
    };
  }
  const change = blessed === null ? 'unknown' : measuredChange(criterion, Number(value), Number(blessed));
  const met = kind === 'check' ? value === true : (reaches(criterion, Number(value)) ?? change !== 'worse');
  return { ...common, score: scoreOf(met, change), confidence: 'high', met, change };
}

function scoreOf(met: boolean, change: Change): number {
  if (!met) return change === 'better' ? SCORES.partly : SCORES.unmet;
  // A value that is inside its target and worse than blessed is still a regression.
  if (change === 'worse') return SCORES.partly;
  return change === 'better' ? SCORES.better : SCORES.same;
}

/** A check counts as 1 or 0. */
function measuredChange(criterion: GoalCriterion, value: number, blessed: number): Change {
  const { direction = 'higher', tolerance = 0, check } = criterion;
  const gain = direction === 'lower' ? blessed - value : value - blessed;
  const crossedTarget = reaches(criterion, value) !== reaches(criterion, blessed);
  // The last factor keeps a value that is exactly at the tolerance inside it, despite binary fractions.
  const allowed = check || crossedTarget ? 0 : tolerance * Math.abs(blessed) * (1 + 1e-9);
  if (Math.abs(gain) <= allowed) return 'same';
  return gain > 0 ? 'better' : 'worse';
}

/** A supplied score already compares with the blessed state: above 0.7 is better. Below it, the two scores tell. */
function suppliedChange(score: number, blessed: Value): Change {
  if (score > SCORES.same) return 'better';
  if (blessed === null) return score === SCORES.same ? 'same' : 'unknown';
  const before = Math.min(Number(blessed), SCORES.same);
  if (score === before) return 'same';
  return score > before ? 'better' : 'worse';
}

function reaches({ direction, target }: GoalCriterion, value: number): boolean | undefined {
  if (target === undefined) return undefined;
  return direction === 'lower' ? value <= target : value >= target;
}
