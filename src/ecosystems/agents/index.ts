import type { Ecosystem, HostType } from '../../core/ecosystem.js';
import { agentCases } from './cases.js';
import { hostsOf, PLUGIN_MANIFESTS, readPlugins } from './read/plugins.js';

/** `defaultVersion` is the one that is installed unless another is asked for. */
function agentHost(name: string, defaultVersion: string, runs: HostType['runs']): HostType {
  return {
    name,
    versions: 'exact',
    defaultVersion,
    runs,
    cases: agentCases,
    load: async (context, spec, model) =>
      (await import('./host/agent-host.js')).agentHost(context, spec, model),
  };
}

export const agents: Ecosystem = {
  name: 'agents',
  manifests: PLUGIN_MANIFESTS,
  checks: [
    {
      name: 'skills',
      applies: async (subject) => (await import('./read/skills.js')).readSkills(subject).length > 0,
      untested: 'Whether a host loads the skills, and whether a model would choose them.',
      load: async () => (await import('./inspect/skills.js')).inspectSkills,
    },
    {
      name: 'plugins',
      applies: async (subject) => (await import('../mcp/read/servers.js')).hasPluginFiles(subject),
      untested: 'Whether a host installs the plugin, and whether its hooks and servers work.',
      load: async () => (await import('./inspect/plugins.js')).inspectPlugins,
    },
  ],
  hosts: [
    agentHost('claude-code', '2.1.358', ['prompt']),
    agentHost('codex', '0.177.3', ['prompt']),
    agentHost('gemini', '0.72.0', ['prompt']),
    agentHost('opencode', '1.19.5', ['prompt']),
    // This one only installs. Its later versions need Node 22.
    agentHost('skills', '1.5.18', []),
  ],
  compare: async (previous, current) => (await import('./read/offers.js')).compareParts(previous, current),
  async defaultHosts(subject) {
    const { readSkills } = await import('./read/skills.js');
    const hasBareSkills = readSkills(subject).some(
      ({ plugin, incidental }) => plugin === undefined && !incidental,
    );
    return [...readPlugins(subject).flatMap(hostsOf), ...(hasBareSkills ? ['skills', 'claude-code'] : [])];
  },
};
