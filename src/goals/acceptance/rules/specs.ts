import { posix, win32 } from 'node:path';
import { ProofError } from '../../../core/errors.js';
import type { CriterionSpec, TaskSpec } from '../../../core/generated/types.js';
import { refuseUnknown } from '../lookup.js';

interface Node {
  id: string;
  depends_on?: string[];
}

/** Refuses a list of criteria that could never be met. */
export function checkCriteria(criteria: readonly CriterionSpec[]): void {
  checkGraph('criterion', criteria, 'invalid-criteria');
  for (const { id, artifacts = [] } of criteria) {
    const outside = artifacts.find(leavesProject);
    if (outside === undefined) continue;
    const message = `the artifact ${outside} of criterion "${id}" is not a path within the project`;
    throw new ProofError('invalid-criteria', message, "Give it relative to the project's folder.");
  }
}

/** Refuses a plan that could never be finished, or that lacks a task which a criterion names. */
export function checkPlan(tasks: readonly TaskSpec[], criteria: readonly CriterionSpec[]): void {
  checkGraph('task', tasks, 'invalid-task-plan');
  const ids = tasks.map(({ id }) => id);
  for (const { id, task_ids = [] } of criteria) {
    const unknown = task_ids.find((task) => !ids.includes(task));
    if (unknown !== undefined) refuseUnknown('task', unknown, ids, `, which criterion "${id}" names`);
  }
}

function leavesProject(path: string): boolean {
  return (
    path.includes('\0') ||
    win32.isAbsolute(path) ||
    posix.normalize(path.replaceAll('\\', '/')).split('/').includes('..')
  );
}

function checkGraph(noun: string, nodes: readonly Node[], code: string): void {
  const edges = new Map<string, string[]>();
  for (const { id, depends_on = [] } of nodes) {
    if (edges.has(id))
      throw new ProofError(code, `the ${noun} id "${id}" is used twice`, 'Choose another id.');
    edges.set(id, depends_on);
  }
  for (const [id, needs] of edges) {
    const unknown = needs.find((need) => !edges.has(need));
    if (unknown !== undefined) refuseUnknown(noun, unknown, [...edges.keys()], `, on which "${id}" depends`);
  }
  const cycle = findCycle(edges);
  if (cycle) throw new ProofError(code, `depends_on has a cycle: ${cycle.join(' -> ')}`, 'Remove one link.');
}

function findCycle(edges: ReadonlyMap<string, readonly string[]>): string[] | undefined {
  const cleared = new Set<string>();
  const search = (ids: Iterable<string>, path: readonly string[]): string[] | undefined => {
    for (const id of ids) {
      if (cleared.has(id)) continue;
      if (path.includes(id)) return [...path.slice(path.indexOf(id)), id];
      const cycle = search(edges.get(id) ?? [], [...path, id]);
      if (cycle) return cycle;
      cleared.add(id);
    }
    return undefined;
  };
  return search(edges.keys(), []);
}
