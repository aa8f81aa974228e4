import { posix } from 'node:path';
import type { Subject } from '../../../../core/subject.js';
import { listSome } from '../../../../core/text.js';
import { readMcpServers } from '../../../mcp/read/servers.js';
import { readParts } from '../../read/parts.js';
import type { Plugin, PluginHost } from '../../read/plugins.js';
import { readSkills, type Skill } from '../../read/skills.js';
import type { Channel, HostedPart, HostedServer } from '../agent.js';
import type { Session } from '../session.js';

/** The skills that lie in one of `folders`, or are one. */
export function skillsIn(skills: readonly Skill[], folders: readonly string[]): Skill[] {
  return skills.filter(({ folder, grouped }) =>
    [folder, parentOf(grouped ? parentOf(folder) : folder)].some((place) => folders.includes(place)),
  );
}

export function parentOf(folder: string): string {
  return posix.dirname(folder).replace(/^\.$/, '');
}

export function serversOf(subject: Subject, plugin: Plugin, host: PluginHost, owner: string): HostedServer[] {
  return readMcpServers(subject)
    .filter(({ root, hosts }) => root === plugin.root && hosts.includes(host))
    .map((server) => ({ ...server, owner }));
}

export function partsOf(subject: Subject, plugin: Plugin, host: PluginHost, owner: string): HostedPart[] {
  return readParts(subject, plugin, host).map((part) => ({ ...part, owner, root: plugin.root }));
}

/** The channel for the host's plugins, if it has any, and `bare` for the skills that are in none of them. */
export function withBareSkills(
  session: Session,
  channel: Channel | undefined,
  bare: (skills: Skill[]) => Channel,
): Channel[] {
  const roots = new Set(channel?.pluginRoots);
  const skills = session.plugin ? [] : readSkills(session.subject);
  const rest = skills.filter(({ plugin }) => plugin === undefined || !roots.has(plugin));
  return [...(channel ? [channel] : []), ...(rest.length > 0 ? [bare(rest)] : [])];
}

/** Names the skills and servers of the release that this host does not install. */
export function leftOut({ name: host, subject, channels, plugin }: Session): string[] {
  // `host/absent` installs the whole catalog, and so names them.
  if (plugin !== undefined) return [];
  const paths = new Set(channels.flatMap(({ skills }) => skills.map(({ path }) => path)));
  const names = new Set(channels.flatMap(({ servers = [] }) => servers.map(({ name }) => name)));
  const skills = readSkills(subject).flatMap(({ path }) => (paths.has(path) ? [] : path));
  const servers = readMcpServers(subject).flatMap(({ name }) => (names.has(name) ? [] : name));
  return [
    ...untestedLine(`Skills that the release does not offer to the host ${host}`, skills),
    ...untestedLine(`MCP servers that the release does not offer to the host ${host}`, servers),
  ];
}

/** A line for the list of what was not tested, unless there is nothing to name. */
export function untestedLine(what: string, names: readonly string[]): string[] {
  return names.length === 0 ? [] : [`${what}: ${listSome([...new Set(names)], 8)}.`];
}
