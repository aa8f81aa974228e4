// Runs a goal's checks as cases, in the working tree, and records their results.
import type { Project } from '../plan/config/project.js';
import type { Case, Policy, Result, Setup, Step } from '../core/generated/types.js';
import type { Observation } from '../core/observation.js';
import { inPlaceHost, type InPlaceOptions } from './in-place.js';
import { addClaim, emptyWork } from '../plan/work.js';
import type { Writer } from '../ledger/writer.js';
import { changedPaths, fileListOf } from '../ledger/records/file-list.js';
import type { Cleaner } from '../core/redact/cleaner.js';
import { type Cleaning, cleaningFor } from '../run/cleaning.js';
import { execute } from '../run/execute.js';
import { selectTrials } from '../run/select.js';
import { scanWorkingTree } from '../subject/working-tree.js';
import type { Snapshot } from './snapshot.js';
import { detailOf } from './check-detail.js';

/** A tree to check, and where the results go. */
export interface CheckContext {
  project: Project;
  writer: Writer;
  snapshot: Snapshot;
  signal?: AbortSignal;
}

/** The outcome of a case of one step. */
export interface CheckOutcome {
  id: string;
  /** Null when it was not shown either way. */
  passed: boolean | null;
  /** What was seen, without secrets. Further lines are the end of a failed command's output. */
  detail: string;
  result: Result;
  /** Not cleaned of secrets. */
  observation: Observation;
}

const TIMEOUT_MS = 600_000;
const SETUP: Setup = { host: { name: 'in-place' }, with: [] };
const POLICY: Policy = { require: {}, waive: [] };
/** A check gets the user's whole environment, so only a variable's name can tell that it is secret. */
const SECRET_NAME = /(^|_)(TOKEN|SECRET|PASSWORD|(API|ACCESS|PRIVATE|SECRET)_?KEY)$/i;

export function goalCase(
  id: string,
  steps: Step[],
  { untested, timeoutMs = TIMEOUT_MS }: { untested: string[]; timeoutMs?: number },
): Case {
  return { id, layer: 'goal', kind: 'positive', start: 'in-place', steps, untested, timeout_ms: timeoutMs };
}

/** Runs the cases one at a time, since they share the tree. */
export async function runChecks(
  { project, writer, snapshot, signal }: CheckContext,
  cases: readonly Case[],
  hooks: Pick<InPlaceOptions, 'inspect' | 'untested'> = {},
): Promise<CheckOutcome[]> {
  if (cases.length === 0) return [];
  const work = emptyWork();
  for (const testCase of cases) addClaim(work, testCase, SETUP);
  const changedFiles = (): Promise<string[]> => changedSince(snapshot, signal);
  const host = inPlaceHost({ dir: snapshot.dir, changedFiles, signal, ...hooks });
  const finished: [Result, Observation][] = [];
  await execute(
    { subject: snapshot, policy: POLICY, work, trials: selectTrials(work.claims).trials },
    { ...cleaningOf(project, snapshot.dir), isolation: 'none', hostFor: () => host },
    {
      writer,
      jobs: 1,
      signal,
      onTrial: ({ steps }, result) => finished.push([result, steps[0]?.observation ?? {}]),
    },
  );
  signal?.throwIfAborted();
  const clean = cleanerFor(project);
  return finished.map(([result, observation]) => ({
    id: result.case_id_or_command.id,
    passed: result.result === 'partial' ? null : result.result === 'pass',
    detail: detailOf(result, observation, clean),
    result,
    observation,
  }));
}

export function changedTheTree({ observation }: CheckOutcome): boolean {
  return observation.partialReason?.reason === 'tree-changed';
}

/** Cleans a text as a run cleans its evidence. */
export function cleanerFor(project: Project): Cleaner {
  return cleaningOf(project, project.dir).clean;
}

function cleaningOf(project: Project, dir: string): Cleaning {
  return cleaningFor({
    projectDir: project.dir,
    scratch: dir === project.dir ? undefined : dir,
    variables: Object.keys(process.env).filter((name) => SECRET_NAME.test(name)),
  });
}

async function changedSince({ dir, files, ownFiles }: Snapshot, signal?: AbortSignal): Promise<string[]> {
  const now = await scanWorkingTree(dir, { ownFiles, signal });
  return changedPaths(fileListOf(files), fileListOf(now.files));
}
