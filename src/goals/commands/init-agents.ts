import type { AgentsSetup, HostSetting } from '../../publish/answers/init.js';
import { shownPath } from '../../core/folders.js';
import type { PlaceOptions, SignOptions } from '../../core/options.js';
import { AGENT_KEYS } from '../access.js';
import { locateGoals } from '../locate.js';
import { admitKey } from '../../ledger/members.js';
import { openWriter } from '../../ledger/writer.js';
import { loadSigner } from '../../ledger/signing/signer.js';

/** Makes the worker and reviewer keys and admits them to the goals ledger, which the key `as` must own. */
export async function initAgents(options: PlaceOptions & SignOptions): Promise<AgentsSetup> {
  const project = await locateGoals(options);
  const writer = await openWriter(project.goalsLedger, await loadSigner(options.as));
  const keys: AgentsSetup['keys'] = [];
  for (const name of AGENT_KEYS) {
    const { key } = await loadSigner(name);
    await admitKey(writer, key, name);
    keys.push({ name, id: key.id });
  }
  return { ledger: shownPath(project.cwd, project.goalsLedger), keys, settings: hostSettings() };
}

/** What connects an agent host to the two servers and the stop hook, for those who don't install the plugin. */
function hostSettings(): HostSetting[] {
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
