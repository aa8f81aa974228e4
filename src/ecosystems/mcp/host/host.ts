import { join } from 'node:path';
import type { Case, HostSpec } from '../../../core/generated/types.js';
import type { Shortfall } from '../../../core/observation.js';
import { dependencyVersion } from '../../../core/product.js';
import {
  type Arm,
  type Host,
  type RunContext,
  stalled,
  unsupported,
  type Workspace,
} from '../../../run/workspace/host.js';
import { npmInstaller } from '../../npm/host/install.js';
import { Workbench } from '../../../run/workspace/workbench.js';
import { performCall } from './call.js';
import { mcpLifecycle } from './lifecycle.js';
import { type Roster, rosterOf } from './servers.js';

const CLIENT_VERSION = dependencyVersion('@modelcontextprotocol/client');

const NONE_OF_ITS_OWN: Shortfall = {
  reason: 'not-shown',
  detail: 'every server that the release declares is remote, or is code from elsewhere',
  next: 'Leave out the host mcp, or name a server of the release in `mcp_servers`.',
};

/** The official MCP client, talking over stdio to the release's own servers. */
export function mcpHost(context: RunContext, spec: HostSpec): Host {
  let roster: Roster | undefined;
  return {
    async open(testCase, arm) {
      roster ??= rosterOf(context.subject, spec.mcp_servers);
      const bench = await Workbench.open(context, testCase, arm, spec.tools);
      if (roster.servers.length === 0) {
        const idle = { shortfall: NONE_OF_ITS_OWN, untested: roster.untested };
        return bench.asWorkspace(CLIENT_VERSION, () => Promise.resolve(idle));
      }
      if (testCase.start !== 'bare') return installedWorkspace(bench, testCase, arm, roster);
      const actions = mcpLifecycle(bench, testCase, roster);
      return bench.asWorkspace(
        CLIENT_VERSION,
        (step) => (step.type === 'host' && actions[step.action]?.(step)) || unsupported('mcp', step),
      );
    },
  };
}

async function installedWorkspace(
  bench: Workbench,
  testCase: Case,
  arm: Arm,
  roster: Roster,
): Promise<Workspace> {
  const { subject } = bench.context;
  const install = subject.isNpmPackage ? await npmInstaller(bench.context).lendTo(bench, arm) : undefined;
  const release = install === undefined ? bench.subjectDir : join(install.modules, subject.release.name);
  const workspace = bench.asWorkspace(CLIENT_VERSION, async (step) =>
    step.type === 'call' ? performCall({ bench, testCase, release }, roster, step) : unsupported('mcp', step),
  );
  return stalled(workspace, install?.failed ? install.observation : undefined);
}
