import type { HostAction, HostSpec } from '../../../core/generated/types.js';
import type { Observation } from '../../../core/observation.js';
import { type Host, type RunContext, stalled, unsupported } from '../../../run/workspace/host.js';
import { Workbench } from '../../../run/workspace/workbench.js';
import { npmInstaller } from './install.js';
import { npmLifecycle } from './lifecycle.js';

/** Looks at the release as it is installed in the folder `modules`, which the bench's workspace resolves from. */
type Probe = (bench: Workbench, modules: string) => Promise<Observation>;

const PROBES: Partial<Record<HostAction, Probe>> = {
  entries: async (bench, modules) => (await import('./entries.js')).probeEntries(bench, modules),
  bins: async (bench, modules) => (await import('./bins.js')).probeBins(bench, modules),
  types: async (bench, modules) => (await import('./types.js')).probeTypes(bench, modules),
};

/** The real npm: a consumer's project that installs the archive. */
export function npmHost(context: RunContext, spec: HostSpec): Host {
  const installer = npmInstaller(context, spec.version);
  return {
    async open(testCase, arm) {
      const { version } = await installer.npm();
      const bench = await Workbench.open(context, testCase, arm, spec.tools);
      if (testCase.start === 'bare') {
        const actions = npmLifecycle(bench, installer);
        return bench.asWorkspace(
          version,
          (step) => (step.type === 'host' && actions[step.action]?.(step)) || unsupported('npm', step),
        );
      }
      const { failed, observation, modules } = await installer.lendTo(bench, arm);
      const workspace = bench.asWorkspace(
        version,
        (step) => (step.type === 'host' && PROBES[step.action]?.(bench, modules)) || unsupported('npm', step),
      );
      return stalled(workspace, failed ? observation : undefined);
    },
  };
}
