import { isObject, textsIn } from '../../../core/json.js';
import { type JsonFile, readJsonFile } from '../../../subject/json-file.js';
import { below } from '../../../subject/locate.js';
import type { FileTree } from '../../../core/subject.js';
import {
  manifestFor,
  PLUGIN_HOSTS,
  type Plugin,
  type PluginHost,
  readPlugins,
} from '../../agents/read/plugins.js';

/** A file that declares MCP servers. */
export interface McpConfig {
  file: JsonFile;
  /** By name, as written. */
  servers: Readonly<Record<string, unknown>>;
  /** Undefined for a project's own `.mcp.json`. */
  plugin?: Plugin;
  /** The hosts that would read it if they installed the plugin. */
  hosts: PluginHost[];
}

export function readMcpConfigs(tree: FileTree): McpConfig[] {
  const plugins = readPlugins(tree);
  if (plugins.length > 0) return plugins.flatMap((plugin) => configsOf(tree, plugin));
  const file = readJsonFile(tree, '.mcp.json');
  return file === undefined ? [] : [{ file, servers: serversIn(file), hosts: [] }];
}

function configsOf(tree: FileTree, plugin: Plugin): McpConfig[] {
  const configs = new Map<string, McpConfig>();
  for (const host of PLUGIN_HOSTS) {
    for (const [file, servers] of readBy(tree, plugin, host)) {
      const hosts = [...new Set(configs.get(file.path)?.hosts).add(host)];
      configs.set(file.path, { file, servers, plugin, hosts });
    }
  }
  return [...configs.values()];
}

/** Claude Code adds what its manifest names to `.mcp.json`; Codex takes it instead; Gemini has no such file. */
function readBy(tree: FileTree, plugin: Plugin, host: PluginHost): [JsonFile, McpConfig['servers']][] {
  const manifest = manifestFor(plugin, host);
  const declared = manifest?.data.mcpServers;
  const inline: [JsonFile, McpConfig['servers']][] =
    manifest && isObject(declared) ? [[manifest, declared]] : [];
  if (host === 'gemini') return inline;
  if (manifest === undefined && !plugin.entries.some((entry) => entry.host === host)) return [];
  const isPortable = manifest?.path === below(plugin.root, 'plugin.json');
  const standard = host === 'codex' && declared !== undefined ? [] : [isPortable ? 'mcp.json' : '.mcp.json'];
  const files = [...standard, ...textsIn(declared).filter((path) => path.endsWith('.json'))].flatMap(
    (path) => readJsonFile(tree, below(plugin.root, path)) ?? [],
  );
  return [...files.map((file): [JsonFile, McpConfig['servers']] => [file, serversIn(file)]), ...inline];
}

/** Hosts accept the servers under `mcpServers`, or as the whole file. */
function serversIn({ data }: JsonFile): McpConfig['servers'] {
  const { mcpServers, $schema: _schema, ...rest } = data;
  return isObject(mcpServers) ? mcpServers : rest;
}
