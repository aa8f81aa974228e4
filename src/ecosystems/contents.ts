import type { Config } from '../core/generated/types.js';
import { MARKDOWN_FILE, type Subject } from '../core/subject.js';
import { readMcpServers } from './mcp/read/servers.js';
import { binsOf, promisesTypes, readManifest } from './npm/read/manifest.js';
import { hostsOf, readCatalogs, readPlugins } from './agents/read/plugins.js';
import { readSkills } from './agents/read/skills.js';

/** The kinds of content that a subject has, which decide its built-in cases. */
export interface Contents {
  /** Set for a package that npm installs. */
  npm?: { bins: boolean; types: boolean };
  skills: boolean;
  plugins: boolean;
  markdown: boolean;
  /** The hosts that fit it. */
  hosts: string[];
}

export function contentsOf(subject: Subject, config: Config): Contents {
  const manifest = readManifest(subject) ?? {};
  const skills = readSkills(subject);
  const plugins = readPlugins(subject);
  const servers = readMcpServers(subject);
  const hasBareSkills = skills.some(({ plugin, incidental }) => plugin === undefined && !incidental);
  const hasServers =
    servers.some(({ origin }) => origin === 'release') || Object.keys(config.mcp_servers ?? {}).length > 0;
  return {
    npm: subject.isNpmPackage
      ? { bins: binsOf(manifest, subject).size > 0, types: promisesTypes(manifest, subject) }
      : undefined,
    skills: skills.length > 0,
    plugins: plugins.length + servers.length + readCatalogs(subject).length > 0,
    markdown: [...subject.files.keys()].some((path) => MARKDOWN_FILE.test(path)),
    hosts: [
      ...(subject.isNpmPackage ? ['npm'] : []),
      ...(hasServers ? ['mcp'] : []),
      ...plugins.flatMap(hostsOf),
      ...(hasBareSkills ? ['skills', 'claude-code'] : []),
    ],
  };
}
