import { resolve } from 'node:path';
import type { MissionEvalAnswer } from '../answers/mission.js';
import { locateProject } from '../../ecosystems/project.js';
import { requireCount } from '../../core/option-checks.js';
import type { AccessOptions, PlaceOptions } from '../../core/options.js';
import { openGoals } from '../access.js';
import { evaluateCriteria } from '../mission/evaluate.js';
import { loadMission } from '../mission/load.js';
import { snapshotTree } from '../snapshot.js';

export interface EvaluateMissionOptions extends PlaceOptions, AccessOptions {
  /** How many seconds each command may take. Default 600. */
  timeout?: number;
  signal?: AbortSignal;
}

/** Evaluates the mission in `dir` on the working tree, and records the results in the goals ledger. */
export async function evaluateMission(
  dir = '.',
  options: EvaluateMissionOptions = {},
): Promise<MissionEvalAnswer> {
  const { cwd = '.', config, ledger, timeout, signal } = options;
  requireCount('timeout', timeout);
  const { mission } = await loadMission(resolve(cwd, dir), resolve(cwd));
  const project = await locateProject({ cwd, subject: dir, config, ledger });
  const writer = await openGoals(project, options);
  const snapshot = await snapshotTree(project, { signal });
  const { error, ...evaluation } = await evaluateCriteria(
    { project, writer, snapshot, signal },
    mission,
    timeout && timeout * 1000,
  );

  const total = evaluation.criteria.length;
  const passed = evaluation.criteria.filter((criterion) => criterion.passed).length;
  return {
    ok: passed === total,
    title: mission.title,
    subject: snapshot.release,
    summary: `${passed}/${total} criteria passed`,
    passed,
    total,
    ...evaluation,
    ...(error && { error: { code: error.code, message: error.message, next: error.next } }),
  };
}
