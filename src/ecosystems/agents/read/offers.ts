import { posix } from 'node:path';
import { type Changes, diffOffers, type Offer } from '../../../core/changes.js';
import { textOf } from '../../../core/json.js';
import type { Subject } from '../../../core/subject.js';
import { below, readShipped } from '../../../subject/locate.js';
import { readMcpServers } from '../../mcp/read/servers.js';
import { declaredPaths, hostsOf, manifestFor, type Plugin, readPlugins } from './plugins.js';
import { parseSkillFile } from './skill-file.js';
import { readSkills } from './skills.js';

export function compareParts(previous: Subject, current: Subject): Changes {
  return diffOffers(offersOf(previous), offersOf(current));
}

/** What users of a skill or a plugin call by its name. */
function offersOf(subject: Subject): Offer[] {
  const plugins = readPlugins(subject);
  const names = new Map(plugins.map((plugin) => [plugin.root, nameOf(plugin)]));
  const part = (noun: string, name: string, root: string | undefined, usage: string, path: string): Offer => {
    const plugin = root === undefined ? undefined : names.get(root);
    // A lone plugin's parts keep their names when the skills that stood alone become that plugin.
    const owner = plugin !== undefined && root !== '' ? ` of the plugin ${plugin}` : '';
    const partOf = plugin === undefined || root === '' ? undefined : `the plugin \`${plugin}\``;
    return {
      kind: 'plugin',
      what: `the ${noun} \`${name}\`${owner}`,
      usage: usage.replace('PLUGIN:', plugin ? `${plugin}:` : ''),
      name,
      path,
      partOf,
    };
  };
  return [
    ...plugins.flatMap((plugin) => pluginOffers(plugin, nameOf(plugin))),
    ...readSkills(subject).map(({ name, plugin, path, incidental }) => ({
      ...part('skill', name, plugin, `/PLUGIN:${name}`, path),
      ...(incidental && { doubt: 'it only came along with a package of code' }),
    })),
    ...plugins.flatMap((plugin) => [
      ...filesOf(subject, plugin, 'commands').map(([name, path]) =>
        part('command', `/${name}`, plugin.root, `/PLUGIN:${name}`, path),
      ),
      ...filesOf(subject, plugin, 'agents').map(([file, path]) => {
        const name = textOf(parseSkillFile(readShipped(subject, path)).fields?.name) ?? file;
        return part('agent', name, plugin.root, `@agent-PLUGIN:${name}`, path);
      }),
    ]),
    ...readMcpServers(subject).map(({ name, root, path }) =>
      part('MCP server', name, root, `mcp__${name}__*`, path),
    ),
  ];
}

function nameOf({ manifests, entries, root }: Plugin): string {
  const names = [...entries, ...Object.values(manifests)].map(({ data }) => textOf(data.name));
  return names.find(Boolean) ?? posix.basename(root);
}

function pluginOffers(plugin: Plugin, name: string): Offer[] {
  const what = `the plugin \`${name}\``;
  return [
    { kind: 'plugin', what, usage: `/plugin install ${name}`, name },
    ...(['claude-code', 'codex', 'gemini'] as const)
      .filter((host) => hostsOf(plugin).includes(host) || manifestFor(plugin, host))
      .map((host): Offer => ({
        kind: 'plugin',
        what: `${what} for ${host}`,
        usage: `install ${name} in ${host}`,
        name,
        partOf: what,
      })),
  ];
}

/** The files of a plugin's commands or agents, each with the name that its place gives it. */
function filesOf(subject: Subject, plugin: Plugin, field: string): [name: string, path: string][] {
  const places = [below(plugin.root, field), ...declaredPaths(plugin, field)];
  return [...subject.files.keys()].flatMap((path): [string, string][] => {
    const place = places.find((each) => path === each || path.startsWith(`${each}/`));
    if (place === undefined || !/\.(?:md|toml)$/.test(path) || /\/readme\.md$/i.test(path)) return [];
    const name = path === place ? posix.basename(path) : path.slice(place.length + 1);
    return [[name.replace(/\.\w+$/, '').replaceAll('/', ':'), path]];
  });
}
