import { availableParallelism } from 'node:os';
import { digestOfJson } from '../core/digest.js';
import type { ErrorFields } from '../core/errors.js';
import type { Case, Digest, Isolation, Result, Setup } from '../core/generated/types.js';
import { inParallel } from '../core/parallel.js';
import type { RunEvent } from '../core/run-events.js';
import { count } from '../core/text.js';
import type { Host } from './workspace/host.js';
import type { Entry, Resource } from '../ledger/entry.js';
import type { Writer } from '../ledger/writer.js';
import { statementSubject } from '../ledger/records/statement.js';
import { attempt } from './attempt.js';
import type { Cleaning } from './cleaning.js';
import { applyControl } from './control.js';
import { blamingMachine, unmetNeed } from './machine-faults.js';
import { type DraftPlan, draftPlan, type RunRequest } from './plan.js';
import { Recorder } from './recorder.js';
import { type FinishedTrial, type PerformedCase, recordableOf } from './result.js';
import type { Trial } from './select.js';

/** Where a run's cases are performed. */
export interface RunEnvironment extends Cleaning {
  isolation: Isolation;
  /** The folder that holds the workspaces. Goals have none, since they run in the working tree. */
  scratch?: string;
  /** By the digest of its setup. */
  hostFor: (setup: Digest) => Host;
}

export interface ExecuteOptions {
  /** Without one, nothing is recorded. */
  writer?: Writer;
  jobs?: number;
  signal?: AbortSignal;
  onEvent?: (event: RunEvent) => void;
  /** Gets each trial with its raw observations, which are then let go. */
  onTrial?: (trial: FinishedTrial, result: Result) => void;
}

export interface Execution {
  /** The plan's id. */
  run: Digest;
  /** In the order of the trials. After an abort, those that finished. */
  results: Result[];
}

/** The one runner: appends a plan, performs its trials, and appends their results. An abort ends it early. */
export async function execute(
  request: RunRequest,
  environment: RunEnvironment,
  options: ExecuteOptions = {},
): Promise<Execution> {
  const { subject, work, trials } = request;
  const { writer, jobs = availableParallelism(), signal, onEvent, onTrial } = options;
  const { isolation, clean } = environment;
  signal?.throwIfAborted();
  const resources = statementSubject(subject.release, subject.archiveSha256);
  const run = await announce(draftPlan(request, isolation, environment.mask), resources, writer);
  onEvent?.({ type: 'planned', subject: subject.release, trials: trials.length, isolation });

  const facts = { run, release: subject.release, resources, isolation, clean };
  const recorder = writer && new Recorder(writer, resources);
  const results = new Map<Trial, Result>();
  try {
    await inParallel(slowestFirst(trials), jobs, async (trial) => {
      signal?.throwIfAborted();
      onEvent?.({ type: 'started', id: trial.claim.id, host: trial.claim.host });
      const { claim, arm, recording } = trial;
      const testCase = work.cases[claim.case] as Case;
      const performed = await performCase(
        testCase,
        { setup: claim.setup, arm, recording },
        environment,
        signal,
      );
      const finished = { ...trial, ...performed, setup: work.setups[claim.setup] as Setup };
      const { result, texts } = recordableOf(finished, facts);
      results.set(trial, result);
      onTrial?.(finished, result);
      onEvent?.({ type: 'finished', result, output: texts });
      await recorder?.add({ result, texts });
    });
  } catch (error) {
    if (!signal?.aborted) throw error;
  } finally {
    await recorder?.flush();
  }
  return { run, results: trials.flatMap((trial) => results.get(trial) ?? []) };
}

async function announce(
  { plan, files }: DraftPlan,
  subject: readonly Resource[],
  writer?: Writer,
): Promise<Digest> {
  if (!writer) return digestOfJson(plan);
  await Promise.all(files.map((text) => writer.store(text)));
  const [entry] = await writer.append([{ type: 'plan', subject, predicate: plan }]);
  return (entry as Entry).id;
}

/**
 * One install of each release starts at once, so that the downloads overlap the Package layer.
 * `host/absent` comes last, since it would only wait for the removal that `host/lifecycle` does.
 */
function slowestFirst(trials: readonly Trial[]): Trial[] {
  const installs = [
    trials.find(({ claim }) => claim.layer === 'host'),
    trials.find(({ claim }) => claim.id === 'host/previous'),
  ];
  const others = trials.filter(({ claim }) => claim.id !== 'host/absent');
  return [...new Set([...installs.filter((trial) => trial !== undefined), ...others, ...trials])];
}

/** Runs a case once on the host of a setup, and then its control. It records nothing. */
export async function performCase(
  testCase: Case,
  { setup, arm, recording }: Pick<Trial, 'arm' | 'recording'> & { setup: Digest },
  { hostFor, clean, scratch }: RunEnvironment,
  signal?: AbortSignal,
): Promise<PerformedCase> {
  const trialContext = { host: hostFor(setup), clean, scratch, recording, signal };
  const started = performance.now();
  const attempted = await attempt(testCase, arm, trialContext);
  const durationMs = performance.now() - started;
  // A control is expected to fail, so only this attempt can blame the machine for an unmet need.
  const outcome = blamingMachine(attempted.outcome, () => unmetNeed(testCase, attempted.steps));
  const controlled = arm === 'subject' ? await applyControl(testCase, outcome, trialContext) : { outcome };
  return { ...attempted, ...controlled, testCase, durationMs };
}

/** The error of a run in which the harness broke. */
export function harnessFault(results: readonly Result[]): ErrorFields | undefined {
  const broken = results.filter(({ reason }) => reason === 'harness');
  const { detail, next = '' } = broken[0]?.observed_evidence ?? {};
  if (detail === undefined) return undefined;
  return {
    code: 'harness',
    message: `the harness could not run ${count(broken.length, 'case')}: ${detail}`,
    next,
  };
}
