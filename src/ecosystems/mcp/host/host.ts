import { join } from 'node:path';
import type { Case, HostSpec } from '../../../core/generated/types.js';
import type { PartialCause } from '../../../core/observation.js';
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
import { TrialFolder } from '../../../run/workspace/trial-folder.js';
import { performCall } from './call.js';
import { mcpLifecycle } from './lifecycle.js';
import { type ServerList, serversToStart } from './servers.js';

const CLIENT_VERSION = dependencyVersion('@modelcontextprotocol/client');

const NONE_OF_ITS_OWN: PartialCause = {
  reason: 'not-shown',
  detail: 'every server that the release declares is remote, or is code from elsewhere',
  next: 'Leave out the host mcp, or name a server of the release in `mcp_servers`.',
};

/** The official MCP client, talking over stdio to the release's own servers. */
export function mcpHost(context: RunContext, spec: HostSpec): Host {
  let serverList: ServerList | undefined;
  return {
    async open(testCase, arm) {
      serverList ??= serversToStart(context.subject, spec.mcp_servers);
      const trialFolder = await TrialFolder.open(context, testCase, arm, spec.tools);
      if (serverList.servers.length === 0) {
        const idle = { partialReason: NONE_OF_ITS_OWN, untested: serverList.untested };
        return trialFolder.asWorkspace(CLIENT_VERSION, () => Promise.resolve(idle));
      }
      if (testCase.start !== 'bare') return installedWorkspace(trialFolder, testCase, arm, serverList);
      const actions = mcpLifecycle(trialFolder, testCase, serverList);
      return trialFolder.asWorkspace(
        CLIENT_VERSION,
        (step) => (step.type === 'host' && actions[step.action]?.(step)) || unsupported('mcp', step),
      );
    },
  };
}

async function installedWorkspace(
  trialFolder: TrialFolder,
  testCase: Case,
  arm: Arm,
  serverList: ServerList,
): Promise<Workspace> {
  const { subject } = trialFolder.context;
  const install = subject.isNpmPackage
    ? await npmInstaller(trialFolder.context).shareWith(trialFolder, arm)
    : undefined;
  const release =
    install === undefined ? trialFolder.subjectDir : join(install.modules, subject.release.name);
  const workspace = trialFolder.asWorkspace(CLIENT_VERSION, async (step) =>
    step.type === 'call'
      ? performCall({ trialFolder, testCase, release }, serverList, step)
      : unsupported('mcp', step),
  );
  return stalled(workspace, install?.failed ? install.observation : undefined);
}
