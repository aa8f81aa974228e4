import { HarnessError } from '../../core/errors.js';
import type { Case, Step } from '../../core/generated/types.js';
import type { Workspace } from '../../core/host.js';
import type { Observation } from '../../core/observation.js';

export type { Arm, Environment, Host, RunContext, Workspace } from '../../core/host.js';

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
  return failure
    ? { ...workspace, startServices: undefined, perform: () => Promise.resolve(failure) }
    : workspace;
}
