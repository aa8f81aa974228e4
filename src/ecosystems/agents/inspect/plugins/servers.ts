import type { Finding } from '../../../../core/generated/types.js';
import { isObject, textsIn } from '../../../../core/json.js';
import type { Subject } from '../../../../core/subject.js';
import { below } from '../../../../subject/locate.js';
import { type McpConfig, readMcpConfigs } from '../../../mcp/read/configs.js';
import {
  AUTHORS_SCRIPT,
  type DeclaredServer,
  readMcpServers,
  ROOT_VARIABLE,
  SCRIPT_FILE,
} from '../../../mcp/read/servers.js';
import { hostsOf, type PluginHost } from '../../read/plugins.js';
import { finding } from './wording.js';
import { checkJson, placeOf } from './json.js';
import { checkScript } from './scripts.js';

export function checkServers(subject: Subject): Finding[] {
  const released = readMcpServers(subject).filter(({ origin }) => origin === 'release');
  return readMcpConfigs(subject).flatMap((config) =>
    checkJson(config.file, () => [
      ...checkShapes(config),
      ...released
        .filter(({ path }) => path === config.file.path)
        .flatMap((server) => [...checkFiles(subject, config, server), ...checkPortability(config, server)]),
    ]),
  );
}

function checkShapes({ file, servers, hosts, plugin }: McpConfig): Finding[] {
  // Outside a plugin, the file is for the project's own developers.
  if (plugin === undefined) return [];
  const isForClaude = hosts.includes('claude-code') && hostsOf(plugin).includes('claude-code');
  return Object.entries(servers).flatMap(([name, server]) => {
    const why = shapeFault(server, isForClaude);
    return why === undefined
      ? []
      : finding('mcp-server-invalid', 'error', { server: name, why }, placeOf(file, name));
  });
}

function shapeFault(server: unknown, isForClaude: boolean): string | undefined {
  if (!isObject(server)) return 'is not an object';
  const { command, type, url, httpUrl, args = [] } = server;
  if (typeof (url ?? httpUrl) === 'string') {
    return isForClaude && type === undefined
      ? 'has a `url` and no `type`, which Claude Code needs'
      : undefined;
  }
  if (typeof command !== 'string' || command === '') return 'has no command';
  if (/^(?:node|npx|python3?|uvx?|bunx?|deno|docker) /.test(command))
    return 'has its arguments inside `command`';
  return Array.isArray(args) && textsIn(args).length === args.length
    ? undefined
    : 'has `args` that are not all texts';
}

function checkFiles(subject: Subject, { file }: McpConfig, server: DeclaredServer): Finding[] {
  const word = scriptWord(server);
  if (word === undefined || AUTHORS_SCRIPT.test(word)) return [];
  const fromRoot = (path: string): string => path.replaceAll(ROOT_VARIABLE, '.').replaceAll('${/}', '/');
  const script = below(server.root, isRooted(word) ? '' : fromRoot(server.cwd ?? ''), fromRoot(word));
  if (script.includes('$')) return [];
  const user = `The server "${server.name}"`;
  return checkScript(subject, {
    user,
    script,
    place: placeOf(file, word),
    isProgram: word === server.argv[0],
  });
}

/** Each host has its own way to name the plugin's folder, and says nothing when it meets another's. */
function checkPortability({ file, plugin }: McpConfig, server: DeclaredServer): Finding[] {
  const word = scriptWord(server);
  if (plugin === undefined || word === undefined) return [];
  return hostsOf(plugin)
    .filter((host) => server.hosts.includes(host) && !resolves(host, word, server.cwd))
    .map((host) =>
      finding('mcp-path-unportable', 'error', { server: server.name, path: word, host }, placeOf(file, word)),
    );
}

function resolves(host: PluginHost, word: string, cwd: string | undefined): boolean {
  if (AUTHORS_SCRIPT.test(word)) return false;
  switch (host) {
    case 'claude-code':
      return word.includes('${CLAUDE_PLUGIN_ROOT}') || (!isRooted(word) && isRooted(cwd ?? ''));
    case 'gemini':
      return (isRooted(word) ? word : (cwd ?? '')).includes('${extensionPath}');
    case 'codex':
      return isRooted(word) ? word.includes('${PLUGIN_ROOT}') : cwd !== undefined;
  }
}

/** The word that names the server's own code: the command, or the first script among its arguments. */
function scriptWord({ argv: [command = '', ...args] }: DeclaredServer): string | undefined {
  if (isRooted(command) || command.startsWith('./')) return command;
  const relative = args.find(
    (word) =>
      !word.startsWith('/') &&
      SCRIPT_FILE.test(word.replaceAll(/\$\{[\w/]+\}/g, '.')) &&
      (isRooted(word) || !word.includes('$')),
  );
  return relative ?? [command, ...args].find((word) => AUTHORS_SCRIPT.test(word));
}

function isRooted(word: string): boolean {
  return word.search(ROOT_VARIABLE) === 0;
}
