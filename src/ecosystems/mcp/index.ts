import type { Ecosystem } from '../../core/ecosystem.js';
import type { Case, HostSpec } from '../../core/generated/types.js';
import type { Subject } from '../../core/subject.js';
import { lifecycleCases, pluginCase } from '../../plan/host-cases.js';
import { separatePlugins } from '../agents/read/plugins.js';
import { detectedServer } from './read/detect.js';
import { hasMcpManifests, serverJsonOf } from './read/manifests.js';
import { namesServer, ownServers } from './read/servers.js';

export const mcp: Ecosystem = {
  name: 'mcp',
  checks: [
    {
      name: 'mcp',
      applies: hasMcpManifests,
      readsOutside: (subject) => !subject.files.has('server.json') && serverJsonOf(subject) !== undefined,
      untested: 'Whether the name in the MCP Registry is yours, and whether remote servers answer.',
      load: async () => (await import('./inspect/manifests.js')).inspectMcp,
    },
  ],
  hosts: [
    {
      name: 'mcp',
      runs: ['call'],
      settings: ({ mcp_servers }) => ({ mcp_servers }),
      isGuess: (subject, config) => !namesServer(subject, config),
      cases,
      load: async (context, spec) => (await import('./host/host.js')).mcpHost(context, spec),
      compare: async (previous, current, spec) =>
        (await import('./host/compare.js')).compareServers(previous, current, spec),
    },
  ],
  defaultHosts: (subject, config) => (namesServer(subject, config) || detectedServer(subject) ? ['mcp'] : []),
};

/** In a catalog of several plugins, the servers of each have a lifecycle of their own. */
function cases(subject: Subject, spec: HostSpec): Case[] {
  const [lifecycle, absent] = lifecycleCases(spec) as [Case, Case];
  const roots = new Set(ownServers(subject).map(({ root }) => root));
  const plugins = separatePlugins(subject).filter(({ root }) => roots.delete(root));
  // The config may replace a plugin's server, and a plugin may be in no catalog.
  if (plugins.length === 0 || roots.size > 0 || spec.mcp_servers) return [lifecycle, absent];
  return [...plugins.map(({ name }) => pluginCase(lifecycle, name)), absent];
}
