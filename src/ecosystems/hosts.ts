import { HarnessError } from '../core/errors.js';
import type { HostSpec, Model } from '../core/generated/types.js';
import type { Host, RunContext } from '../run/workspace/host.js';
import { treeHost } from './files/host/tree.js';
import { AGENT_VERSIONS } from '../plan/hosts.js';
import { inspect } from './inspectors.js';

/** A host's code is loaded when its first case opens. */
export function hostOf(context: RunContext, spec: HostSpec, model?: Model): Host {
  let host: Promise<Host> | undefined;
  return {
    open: async (testCase, arm) => (await (host ??= loadHost(context, spec, model))).open(testCase, arm),
  };
}

async function loadHost(context: RunContext, spec: HostSpec, model?: Model): Promise<Host> {
  if (spec.commands)
    return (await import('./files/host/commands.js')).commandsHost(context, spec, spec.commands);
  switch (spec.name) {
    case 'tree':
      return treeHost(context, (step) => inspect(context.subject, step));
    case 'npm':
      return (await import('./npm/host/host.js')).npmHost(context, spec);
    case 'mcp':
      return (await import('./mcp/host/host.js')).mcpHost(context, spec);
    default:
      if (Object.hasOwn(AGENT_VERSIONS, spec.name)) {
        return (await import('./agents/host/agent-host.js')).agentHost(context, spec, model);
      }
      throw new HarnessError(`this version has no host named ${spec.name}`, 'Upgrade proofledger.');
  }
}
