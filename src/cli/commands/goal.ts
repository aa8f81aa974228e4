import type { Command } from 'commander';
import { declareGoalCheck, declareGoalHook, declareGoalStatus } from './goal-acceptance.js';
import { declareGoalContract } from './goal-contract.js';
import { declareGoalBless, declareGoalJudge } from './goal-judge.js';

const SUBCOMMANDS: readonly ((goal: Command) => void)[] = [
  declareGoalStatus,
  declareGoalCheck,
  declareGoalHook,
  declareGoalContract,
  declareGoalBless,
  declareGoalJudge,
];

export function declareGoal(program: Command): void {
  const goal = program.command('goal').description('judge work that is under way against its goal');
  for (const declare of SUBCOMMANDS) declare(goal);
}
