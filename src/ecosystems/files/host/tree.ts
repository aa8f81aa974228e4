import { HarnessError } from '../../../core/errors.js';
import type { InspectStep, Step } from '../../../core/generated/types.js';
import type { Observation } from '../../../core/observation.js';
import { VERSION } from '../../../core/product.js';
import { type Host, type RunContext, unsupported, type Workspace } from '../../../run/workspace/host.js';
import { TrialFolder } from '../../../run/workspace/trial-folder.js';

/** The host that only unpacks. Package cases run on it, and so do the cases of a subject that no host fits. */
export function treeHost(context: RunContext): Host {
  return {
    async open(testCase, arm) {
      if (testCase.steps.every(({ type }) => type === 'inspect')) return readingOnly(context);
      const trialFolder = await TrialFolder.open(context, testCase, arm);
      return trialFolder.asWorkspace(VERSION, (step) => unsupported('tree', step));
    },
  };
}

/** An inspector runs none of the release's code, so it opens no workspace, and its record names the run's level. */
function readingOnly(context: RunContext): Workspace {
  return {
    environment: {
      version: VERSION,
      isolation: context.sandbox.level,
      network: false,
      env: [],
      tools: {},
      untested: [],
    },
    perform: (step: Step) => (step.type === 'inspect' ? inspect(context, step) : unsupported('tree', step)),
    close: () => Promise.resolve(),
  };
}

async function inspect({ ecosystems, subject }: RunContext, step: InspectStep): Promise<Observation> {
  const check = ecosystems.flatMap(({ checks }) => checks).find(({ name }) => name === step.inspector);
  if (!check)
    throw new HarnessError(`this version has no check named ${step.inspector}`, 'Upgrade proofledger.');
  return (await check.load())(subject, step.settings);
}
