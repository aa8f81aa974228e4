import { ProofError } from '../../core/errors.js';
import type {
  GoalContract,
  GoalCriterion,
  GoalFailure,
  Risk,
  StopWhen,
  Tolerances,
} from '../../core/generated/types.js';
import { type Clauses, nameFor } from './clauses.js';
import { DEFAULTS } from './settings.js';

/** The answers to the six questions, and whatever else the caller states outright. */
export interface ContractInput {
  goal: string;
  /** Up to three, best first. One that has an explicit criterion's name ranks that criterion. */
  priority?: readonly string[];
  unacceptable?: readonly string[];
  qualityVsSpeed?: Tolerances['quality_vs_speed'];
  simplicityVsCompleteness?: Tolerances['simplicity_vs_completeness'];
  stopWhen?: StopWhen;
  risk?: Risk;
  budget?: number;
  patience?: number;
  /** As in goal.yaml. */
  criteria?: readonly GoalCriterion[];
  failures?: readonly GoalFailure[];
}

const RANK_WEIGHTS = [1, 0.7, 0.4];
const PREFERENCE_WEIGHT = 0.4;

/** Constraints become failure conditions, and preferences light criteria. Keys with no value are undefined. */
export function compileContract(
  input: ContractInput,
  { constraints, preferences, aims }: Clauses,
): GoalContract {
  const { goal, priority = [], unacceptable = [], criteria = [], failures = [] } = input;
  if (priority.length > RANK_WEIGHTS.length) {
    const next = 'Keep three, and add further criteria to goal.yaml.';
    throw new ProofError(
      'usage',
      `there are ${priority.length} priorities, and at most three can be ranked`,
      next,
    );
  }
  const taken = new Set([...criteria, ...failures].map(({ name }) => name));
  const ranked = priority.map((text, rank) => ({
    ...(criteria.find(({ name }) => name === text) ?? named(text, taken)),
    weight: RANK_WEIGHTS[rank],
  }));
  const stated = [...ranked, ...criteria.filter(({ name }) => !priority.includes(name))];
  const main = stated.length > 0 ? stated : (aims.length > 0 ? aims : [goal]).map((aim) => named(aim, taken));
  const outcomes = unacceptable.filter((text) => !failures.some(({ name }) => name === text));
  const tolerances = {
    quality_vs_speed: input.qualityVsSpeed,
    simplicity_vs_completeness: input.simplicityVsCompleteness,
  };
  return {
    goal: goal.trim(),
    risk: input.risk ?? DEFAULTS.risk,
    stop_when: input.stopWhen,
    budget: input.budget ?? DEFAULTS.budget,
    patience: input.patience ?? DEFAULTS.patience,
    tolerances: Object.values(tolerances).some(Boolean) ? tolerances : undefined,
    constraints: unlessEmpty(constraints),
    preferences: unlessEmpty(preferences),
    criteria: [
      ...main.map(({ name, ...rest }: GoalCriterion) => ({ name, weight: 1, ...rest })),
      ...preferences.map((clause) => ({ ...named(clause, taken), weight: PREFERENCE_WEIGHT })),
    ],
    failures: unlessEmpty([...failures, ...[...outcomes, ...constraints].map((text) => named(text, taken))]),
  };
}

/** A phrase of a few words is its own name. A longer one is shortened, and kept as the description. */
function named(text: string, taken: Set<string>): { name: string; description?: string } {
  const phrase = text.trim();
  const base = /^[^\s=]+(?: [^\s=]+){0,2}$/.test(phrase) ? phrase : nameFor(phrase);
  let name = base;
  for (let number = 2; taken.has(name); number++) name = `${base}-${number}`;
  taken.add(name);
  return name === phrase ? { name } : { name, description: phrase };
}

function unlessEmpty<T>(items: T[]): T[] | undefined {
  return items.length > 0 ? items : undefined;
}
