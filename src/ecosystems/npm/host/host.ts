import type { HostAction, HostSpec } from '../../../core/generated/types.js';
import type { Observation } from '../../../core/observation.js';
import { type Host, type RunContext, stalled, unsupported } from '../../../run/workspace/host.js';
import { TrialFolder } from '../../../run/workspace/trial-folder.js';
import { npmInstaller } from './install.js';
import { probeWithoutScripts } from './without-scripts.js';
import { npmLifecycle } from './lifecycle.js';

/** Looks at the release as it is installed in the folder `modules`, which the trial folder's workspace resolves from. */
export type Probe = (trialFolder: TrialFolder, modules: string) => Promise<Observation>;

export const PROBES: Partial<Record<HostAction, Probe>> = {
  entries: async (trialFolder, modules) =>
    (await import('./entries/probe.js')).probeEntries(trialFolder, modules),
  bins: async (trialFolder, modules) => (await import('./bins/probe.js')).probeBins(trialFolder, modules),
  types: async (trialFolder, modules) => (await import('./types/probe.js')).probeTypes(trialFolder, modules),
  examples: async (trialFolder, modules) =>
    (await import('./examples/probe.js')).probeExamples(trialFolder, modules),
};

/** The real npm: a consumer's project that installs the archive. */
export function npmHost(context: RunContext, spec: HostSpec): Host {
  const installer = npmInstaller(context, spec.version);
  return {
    async open(testCase, arm) {
      if (testCase.suite) return (await import('./suite/open.js')).openSuite(context, spec, testCase, arm);
      const { version } = await installer.npm();
      const trialFolder = await TrialFolder.open(context, testCase, arm, spec.tools);
      if (testCase.start === 'bare') {
        const actions = npmLifecycle(trialFolder, installer);
        return trialFolder.asWorkspace(
          version,
          (step) => (step.type === 'host' && actions[step.action]?.(step)) || unsupported('npm', step),
        );
      }
      const { failed, observation, modules, scripts } = await installer.shareWith(trialFolder, arm);
      const workspace = trialFolder.asWorkspace(version, async (step) => {
        const probe = step.type === 'host' && PROBES[step.action];
        if (!probe) return unsupported('npm', step);
        const probed = await probe(trialFolder, modules);
        const more: Observation[] = [];
        if (scripts && (step.action === 'entries' || step.action === 'bins')) {
          const other = await TrialFolder.open(context, testCase, arm, spec.tools);
          more.push(await probeWithoutScripts(other, scripts, probe, probed).finally(() => other.close()));
        }
        // An entry loads on another platform only if that platform's optional package exists.
        const fetched = await installer.fetched();
        if (step.action === 'entries' && 'optional' in fetched) more.push(fetched.optional);
        return {
          ...probed,
          findings: [probed, ...more].flatMap(({ findings = [] }) => findings),
          untested: [probed, ...more].flatMap(({ untested = [] }) => untested),
        };
      });
      return stalled(workspace, failed ? observation : undefined);
    },
  };
}
