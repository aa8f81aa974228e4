import type { InspectStep, Step } from '../../../core/generated/types.js';
import type { Observation } from '../../../core/observation.js';
import { VERSION } from '../../../core/product.js';
import { type Host, type RunContext, unsupported, type Workspace } from '../../../run/workspace/host.js';
import { TrialFolder } from '../../../run/workspace/trial-folder.js';

/** The host that only unpacks. Package cases run on it, and so do the cases of a subject that no host fits. */
export function treeHost(context: RunContext, inspect: (step: InspectStep) => Promise<Observation>): Host {
  return {
    async open(testCase, arm) {
      if (testCase.steps.every(({ type }) => type === 'inspect')) return readingOnly(context, inspect);
      const trialFolder = await TrialFolder.open(context, testCase, arm);
      return trialFolder.asWorkspace(VERSION, (step) => unsupported('tree', step));
    },
  };
}

/** An inspector runs none of the release's code, so it opens no workspace, and its record names the run's level. */
function readingOnly(
  { sandbox }: RunContext,
  inspect: (step: InspectStep) => Promise<Observation>,
): Workspace {
  return {
    environment: {
      version: VERSION,
      isolation: sandbox.level,
      network: false,
      env: [],
      tools: {},
      untested: [],
    },
    perform: (step: Step) => (step.type === 'inspect' ? inspect(step) : unsupported('tree', step)),
    close: () => Promise.resolve(),
  };
}
