import type { Command } from 'commander';
import {
  declareGoalAbandon,
  declareGoalCheck,
  declareGoalHook,
  declareGoalStatus,
} from './goal-acceptance.js';
import { declareGoalContract } from './goal-contract.js';
import { declareGoalBless, declareGoalJudge } from './goal-judge.js';

export function declareGoal(program: Command): void {
  const goal = program.command('goal').description('judge work that is under way against its goal');
  declareGoalStatus(goal);
  declareGoalCheck(goal);
  declareGoalAbandon(goal);
  declareGoalHook(goal);
  declareGoalContract(goal);
  declareGoalBless(goal);
  declareGoalJudge(goal);
}
