import { HarnessError } from '../../core/errors.js';
import type { Case, Isolation, ModelUsed, Step, Work } from '../../core/generated/types.js';
import type { Observation } from '../../core/observation.js';
import type { Subject } from '../../core/subject.js';
import type { Sandbox } from '../sandbox/sandbox.js';

/** Whether a case runs with the release, or without it, as its control and `--baseline` do. */
export type Arm = 'subject' | 'absent';

/**
 * A real program that installs and invokes the subject. Its methods throw a HarnessError when the fault is not
 * the release's. What is the release's fault is observed: a finding, or `present: false`.
 */
export interface Host {
  open(testCase: Case, arm: Arm): Promise<Workspace>;
}

/** Where one trial of one case runs. */
export interface Workspace {
  /** Read after the last step, so a step may still add to it. */
  environment: Environment;
  perform(step: Step): Promise<Observation>;
  close(): Promise<void>;
}

export interface Environment {
  /** The host's version, as observed. */
  version: string | null;
  isolation: Isolation;
  network: boolean;
  /** The names of the variables that were set. */
  env: string[];
  /** The observed versions of the tools and validators used. */
  tools: Record<string, string>;
  model?: ModelUsed;
  /** What this setup leaves untested, whatever the case. */
  untested: string[];
}

/** What every host of one run shares. */
export interface RunContext {
  subject: Subject;
  /** The subjects that `with` installs beside it. */
  companions: readonly Subject[];
  fixtures: Work['fixtures'];
  sandbox: Sandbox;
  /** A folder that lasts as long as the run. */
  scratch: string;
  /** Where the user's registry settings are. No case may see it. */
  projectDir: string;
  /** The project, the ledger and the keys. */
  hidden: readonly string[];
  /** Whether workspaces are left for debugging. */
  keep: boolean;
  signal?: AbortSignal;
  /** Tells the user of a slow step, such as a download. */
  note: (message: string) => void;
}

export function unsupported(host: string, { type }: Step): Promise<never> {
  return Promise.reject(
    new HarnessError(`the host ${host} cannot run a ${type} case`, "Check the case's `hosts`."),
  );
}

/** A case with no steps, in whose folder a host makes the one install that its cases share. */
export const SET_UP_CASE: Case = {
  id: 'host/set-up',
  layer: 'host',
  kind: 'positive',
  start: 'bare',
  steps: [],
  untested: [],
  timeout_ms: 600_000,
};

/** If the shared install failed, every step of the workspace reports that failure. */
export function stalled(workspace: Workspace, failure: Observation | undefined): Workspace {
  return failure ? { ...workspace, perform: () => Promise.resolve(failure) } : workspace;
}
