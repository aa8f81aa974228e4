// Where goals meet the runner and the gate: a criterion is a case that starts in place, on a snapshot of the tree.
import type { Project } from '../plan/config/project.js';
import type { ClaimStatus } from '../core/assessment.js';
import type { Case, InspectStep, Policy, Result, Setup, Step, Work } from '../core/generated/types.js';
import type { Observation } from '../core/observation.js';
import { assess } from '../gate/assess.js';
import { inPlaceHost } from './in-place.js';
import { addClaim, emptyWork } from '../plan/work.js';
import type { Writer } from '../ledger/writer.js';
import { changedPaths, fileListOf } from '../ledger/records/file-list.js';
import { readReleaseRecords } from '../ledger/records/read.js';
import type { Cleaner } from '../core/redact/cleaner.js';
import { type Cleaning, cleaningFor } from '../run/cleaning.js';
import { execute } from '../run/execute.js';
import { selectTrials } from '../run/select.js';
import { scanWorkingTree } from '../subject/working-tree.js';
import { requireIntact } from './access.js';
import type { Snapshot } from './snapshot.js';

export interface InPlaceOptions {
  /** Performs the steps that look at files and run nothing. */
  inspect?: (step: InspectStep) => Promise<Observation>;
  signal?: AbortSignal;
}

export interface Ran {
  result: Result;
  /** Raw, one for each step that was reached. */
  observations: Observation[];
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

/** Runs the cases in order under one plan, one at a time since they share the tree, and records their results. */
export async function runInPlace(
  project: Project,
  writer: Writer,
  snapshot: Snapshot,
  cases: readonly Case[],
  { inspect, signal }: InPlaceOptions = {},
): Promise<Ran[]> {
  if (cases.length === 0) return [];
  const work = workOf(cases);
  const host = inPlaceHost({
    dir: snapshot.dir,
    changedFiles: () => changedSince(snapshot, signal),
    inspect,
    signal,
  });
  const ran: Ran[] = [];
  await execute(
    { subject: snapshot, policy: POLICY, work, trials: selectTrials(work.claims).trials },
    { ...cleaningOf(project, snapshot.dir), isolation: 'none', hostFor: () => host },
    {
      writer,
      jobs: 1,
      signal,
      onTrial: ({ steps }, result) =>
        ran.push({ result, observations: steps.map(({ observation }) => observation) }),
    },
  );
  signal?.throwIfAborted();
  return ran;
}

/** Where each case stands on this tree, by the gate's rules. Whether to trust the ledger is for `openGoals` to say. */
export async function statusesOf(
  project: Project,
  { release }: Snapshot,
  cases: readonly Case[],
): Promise<ClaimStatus[]> {
  const records = await readReleaseRecords(project.goalsLedger, release, { trust: 'anyone' });
  requireIntact(project, records.reading);
  return assess({ ...records, release, policy: POLICY, claims: workOf(cases).claims, now: new Date() })
    .claims;
}

/** Cleans a text as a run cleans its evidence. */
export function cleanerFor(project: Project, dir = project.dir): Cleaner {
  return cleaningOf(project, dir).clean;
}

function cleaningOf(project: Project, dir: string): Cleaning {
  return cleaningFor({
    projectDir: project.dir,
    scratch: dir === project.dir ? undefined : dir,
    variables: Object.keys(process.env).filter((name) => SECRET_NAME.test(name)),
  });
}

function workOf(cases: readonly Case[]): Work {
  const work = emptyWork();
  for (const testCase of cases) addClaim(work, testCase, SETUP);
  return work;
}

async function changedSince({ dir, files, ownFiles }: Snapshot, signal?: AbortSignal): Promise<string[]> {
  const now = await scanWorkingTree(dir, { ownFiles, signal });
  return changedPaths(fileListOf(files), fileListOf(now.files));
}
