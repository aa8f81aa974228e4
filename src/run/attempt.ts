import { evaluate, evaluateStep, type StepOutcome } from '../checks/evaluate.js';
import { messageOf, ProofError } from '../core/errors.js';
import type { AskStep, Case, Recording, Step } from '../core/generated/types.js';
import type { Observation, Outcome, PartialCause } from '../core/observation.js';
import type { Arm, Environment, Host, Workspace } from './workspace/host.js';
import { commandLine } from '../core/process/shell.js';
import type { Cleaner } from '../core/redact/cleaner.js';
import { prepare } from './prepare.js';
import { blamingMachine, fullDisk } from './machine-faults.js';

/** A case, run once in a workspace of its own. Its observations are raw. */
export interface Attempt {
  steps: StepOutcome[];
  outcome: Outcome;
  /** Missing when the host could not open a workspace. */
  environment?: Environment;
}

export interface TrialContext {
  host: Host;
  clean: Cleaner;
  /** The folder that holds the workspaces, when they are not the user's own. */
  scratch?: string;
  recording?: Recording;
  signal?: AbortSignal;
}

type Performer = (workspace: Workspace, step: Step) => Promise<Observation>;

/**
 * Runs a case once. An error that is thrown becomes a partial result, blamed on the harness. Only an abort rejects.
 * `asControl` performs the steps of a control that keeps the release.
 */
export async function attempt(
  testCase: Case,
  arm: Arm,
  { host, clean, scratch, recording, signal }: TrialContext,
  asControl?: Performer,
): Promise<Attempt> {
  const steps: StepOutcome[] = [];
  let workspace: Workspace | undefined;
  try {
    workspace = await host.open(testCase, arm, recording);
    const isControl = arm === 'absent' || asControl !== undefined;
    const { failure, finish } = await prepare(testCase, workspace, { isControl, clean });
    for (const [index, step] of testCase.steps.entries()) {
      const observation =
        failure ??
        (step.type === 'ask'
          ? awaitingReview(testCase, step)
          : await (asControl?.(workspace, step) ?? workspace.perform(step)));
      const done = evaluateStep(testCase, index, observation, clean);
      // A command that the interrupt ended has not failed.
      signal?.throwIfAborted();
      steps.push(done);
      if (done.failed || done.partialReason) break;
    }
    const around = await finish();
    const last = around && steps.pop();
    if (last) steps.push(evaluateStep(testCase, steps.length, joined(last.observation, around), clean));
    const outcome = blamingMachine(evaluate(testCase, steps), () =>
      scratch ? fullDisk(scratch, steps) : undefined,
    );
    return { steps, outcome, environment: workspace.environment };
  } catch (error) {
    signal?.throwIfAborted();
    const outcome = {
      ...evaluate(testCase, steps),
      result: 'partial' as const,
      partialReason: harnessPartialReason(error),
    };
    return { steps, outcome, environment: workspace?.environment };
  } finally {
    await workspace?.close();
  }
}

function joined(observation: Observation, { findings = [], attachments }: Observation): Observation {
  return {
    ...observation,
    findings: [...(observation.findings ?? []), ...findings],
    attachments: { ...observation.attachments, ...attachments },
  };
}

function awaitingReview({ id }: Case, { questions }: AskStep): Observation {
  return {
    partialReason: {
      reason: 'manual',
      detail: `a reviewer has yet to answer: ${questions.join(' ')}`,
      next: `Answer with \`proofledger ${commandLine(['review', id])} --pass --reason "..."\`, or --fail.`,
    },
  };
}

function harnessPartialReason(error: unknown): PartialCause {
  if (process.env['PROOFLEDGER_DEBUG']) console.error(error);
  const next =
    error instanceof ProofError
      ? error.next
      : 'This says nothing about the release. Run again; PROOFLEDGER_DEBUG=1 shows more.';
  return { reason: 'harness', detail: messageOf(error), next };
}
