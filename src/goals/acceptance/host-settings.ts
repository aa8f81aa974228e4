import type { HostSetting } from '../../publish/answers/init.js';
import { AGENT_KEYS } from '../access.js';

/** What connects an agent host to the two servers and the stop hook, for those who don't install the plugin. */
export function hostSettings(): HostSetting[] {
  const servers = AGENT_KEYS.map((key) => ({ name: `proofledger-${key}`, args: ['mcp', '--as', key] }));
  const mcpServers = Object.fromEntries(
    servers.map(({ name, args }) => [name, { command: 'proofledger', args }]),
  );
  const hook = { type: 'command', command: 'proofledger goal hook --as worker', timeout: 900 };
  const hooks = `{ "hooks": { "Stop": [{ "hooks": [${JSON.stringify(hook)}] }] } }`;
  const tables = servers.map(({ name, args }) =>
    [
      `[mcp_servers.${name}]`,
      'command = "proofledger"',
      `args = ${JSON.stringify(args)}`,
      'env_vars = ["PROOFLEDGER_HOME", "XDG_CONFIG_HOME"]',
      'tool_timeout_sec = 3600',
    ].join('\n'),
  );
  return [
    { host: 'claude-code', file: '.mcp.json', text: JSON.stringify({ mcpServers }, null, 2) },
    { host: 'claude-code', file: '.claude/settings.json', text: hooks },
    { host: 'codex', file: '.codex/config.toml', text: tables.join('\n\n') },
    { host: 'codex', file: '.codex/hooks.json', text: hooks },
  ];
}
