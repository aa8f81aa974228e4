import { join } from 'node:path';
import { HarnessError } from '../../../core/errors.js';
import type { HostSpec } from '../../../core/generated/types.js';
import type { Observation, PartialCause } from '../../../core/observation.js';
import { dependencyVersion } from '../../../core/product.js';
import {
  type Arm,
  type Host,
  type RunContext,
  SET_UP_CASE,
  stalled,
  unsupported,
} from '../../../run/workspace/host.js';
import { npmInstaller } from '../../npm/host/install.js';
import { TrialFolder } from '../../../run/workspace/trial-folder.js';
import { performCall } from './call.js';
import { mcpLifecycle } from './lifecycle.js';
import type { Listing } from './listing.js';
import { ServerProbe } from './probe.js';
import { serversToStart } from './servers.js';

const CLIENT_VERSION = dependencyVersion('@modelcontextprotocol/client');

const NONE_OF_ITS_OWN: PartialCause = {
  reason: 'not-shown',
  detail: 'every server that the release declares is remote, or is code from elsewhere',
  next: 'Leave out the host mcp, or name a server of the release in `mcp_servers`.',
};

/** The official MCP client, talking to the release's own servers. */
export function mcpHost(context: RunContext, spec: HostSpec): Host {
  return {
    async open(testCase, arm) {
      const serverList = serversToStart(context.subject, spec, testCase.plugin);
      if (serverList.servers.length + serverList.untested.length === 0) {
        throw new HarnessError(
          'the release declares no MCP server for the host mcp to start',
          'Name its command in proof.yaml, such as `mcp_servers: { greet: [greet, serve] }`.',
        );
      }
      const trialFolder = await TrialFolder.open(context, testCase, arm, spec.tools);
      if (serverList.servers.length === 0) {
        const idle = { partialReason: NONE_OF_ITS_OWN, untested: serverList.untested };
        return trialFolder.asWorkspace(CLIENT_VERSION, () => Promise.resolve(idle));
      }
      if (testCase.start === 'bare') {
        const actions = mcpLifecycle(trialFolder, testCase, serverList);
        return trialFolder.asWorkspace(
          CLIENT_VERSION,
          (step) => (step.type === 'host' && actions[step.action]?.(step)) || unsupported('mcp', step),
        );
      }
      const { release, failure } = await useSharedInstall(trialFolder, arm);
      const workspace = trialFolder.asWorkspace(CLIENT_VERSION, async (step) =>
        step.type === 'call'
          ? performCall({ trialFolder, testCase, release }, serverList, step)
          : unsupported('mcp', step),
      );
      return stalled(workspace, failure);
    },
  };
}

/** What each server of the installed release advertises, by its name. One that does not answer is left out. */
export async function listInstalled(
  context: RunContext,
  spec: HostSpec = { name: 'mcp', detected: true },
): Promise<Map<string, Listing>> {
  const { servers } = serversToStart(context.subject, spec);
  if (servers.length === 0) return new Map();
  const trialFolder = await TrialFolder.open(context, SET_UP_CASE, 'subject', spec.tools);
  try {
    const { release, failure } = await useSharedInstall(trialFolder, 'subject');
    const probe = new ServerProbe({ trialFolder, testCase: SET_UP_CASE, release }, failure ? [] : servers);
    return await probe.listings();
  } finally {
    await trialFolder.close();
  }
}

async function useSharedInstall(
  trialFolder: TrialFolder,
  arm: Arm,
): Promise<{ release: string; failure?: Observation }> {
  const { subject } = trialFolder.context;
  if (!subject.isNpmPackage) return { release: trialFolder.subjectDir };
  const { modules, failed, observation } = await npmInstaller(trialFolder.context).shareWith(
    trialFolder,
    arm,
  );
  return { release: join(modules, subject.release.name), failure: failed ? observation : undefined };
}
