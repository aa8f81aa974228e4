import { resolve } from 'node:path';
import type { Case, ExecStep, InspectStep, Step } from '../core/generated/types.js';
import type { Exited, Observation, PartialCause } from '../core/observation.js';
import { VERSION } from '../core/product.js';
import { listSome } from '../core/text.js';
import { invocationOf } from '../core/process/shell.js';
import { startProcess } from '../core/process/spawn.js';
import { userEnvironment } from '../core/process/tool.js';
import { type Host, unsupported } from '../run/workspace/host.js';
import { watchFiles } from '../run/workspace/watch-files.js';

export interface InPlaceOptions {
  dir: string;
  /** The paths of the working tree that differ from the subject by now. */
  changedFiles: () => Promise<string[]>;
  /** Performs the steps that run no command. */
  inspect?: (step: InspectStep) => Promise<Observation>;
  /** More limits of a result, asked for once its step has ended. */
  untested?: () => string[];
  signal?: AbortSignal;
}

/** Runs goal checks in the working tree, unconfined, since they need the project's installed tools. */
export function inPlaceHost({ dir, changedFiles, inspect, untested, signal }: InPlaceOptions): Host {
  function run({ env, timeout_ms }: Case, { command, stdin, cwd = '.' }: ExecStep): Promise<Exited> {
    const running = startProcess({
      ...invocationOf(command, stdin === undefined ? undefined : '-'),
      cwd: resolve(dir, cwd),
      env: { ...userEnvironment(), ...env },
      stdin: stdin !== undefined,
      timeoutMs: timeout_ms,
      signal,
    });
    running.stdin?.end(stdin);
    return running.finished;
  }

  function observe(testCase: Case, step: Step): Promise<Observation> {
    if (step.type === 'exec') return watchFiles({ dir, bounds: dir }, step.expect, () => run(testCase, step));
    return step.type === 'inspect' && inspect ? inspect(step) : unsupported('in-place', step);
  }

  return {
    open: (testCase) =>
      Promise.resolve({
        environment: {
          version: VERSION,
          isolation: 'none',
          network: true,
          env: Object.keys(testCase.env ?? {}),
          tools: {},
          untested: ["It ran in the working tree with the user's environment, and nothing was confined."],
        },
        async perform(step) {
          const observation = { ...(await observe(testCase, step)), untested: untested?.() };
          const changed = await changedFiles();
          return changed.length === 0 ? observation : { ...observation, partialReason: treeChanged(changed) };
        },
        close: () => Promise.resolve(),
      }),
  };
}

function treeChanged(paths: readonly string[]): PartialCause {
  return {
    reason: 'tree-changed',
    detail: `the check changed the tree that it judges: ${listSome(paths, 10)}`,
    next: 'Have git ignore what the check writes, or make the check leave the tree alone.',
  };
}
