import type { Ecosystem } from '../../core/ecosystem.js';
import { lifecycleCases } from '../../plan/host-cases.js';

export const mcp: Ecosystem = {
  name: 'mcp',
  checks: [],
  hosts: [
    {
      name: 'mcp',
      runs: ['call'],
      settings: ({ mcp_servers }) => ({ mcp_servers }),
      cases: (_subject, spec) => lifecycleCases(spec),
      load: async (context, spec) => (await import('./host/host.js')).mcpHost(context, spec),
    },
  ],
  async defaultHosts(subject, { mcp_servers = {} }) {
    const { readMcpServers } = await import('./read/servers.js');
    const ships = readMcpServers(subject).some(({ origin }) => origin === 'release');
    return ships || Object.keys(mcp_servers).length > 0 ? ['mcp'] : [];
  },
};
