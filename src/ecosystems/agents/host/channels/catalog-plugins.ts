// What a marketplace offers of a subject: pure reading of its catalogs and manifests.
import { posix } from 'node:path';
import { textOf, textsIn } from '../../../../core/json.js';
import type { Subject } from '../../../../core/subject.js';
import type { JsonFile } from '../../../../subject/json-file.js';
import { below } from '../../../../subject/locate.js';
import {
  type Catalog,
  catalogFor,
  isInstallable,
  manifestFor,
  type Plugin,
  readPlugins,
} from '../../read/plugins.js';
import { readSkills, type Skill } from '../../read/skills.js';
import type { HostedPart, HostedServer, HostedSkill, Unit } from '../agent.js';
import { partsOf, serversOf, skillsIn } from './plugin-parts.js';

/** The name of the catalog that is written for plugins that the release's own does not offer. */
export const STAND_IN = 'proofledger';

/** A plugin to install. Its unit is named PLUGIN@MARKETPLACE. */
export interface CatalogPlugin {
  unit: Unit;
  name: string;
  root: string;
  /** Undefined when the catalog names a folder that did not ship. */
  plugin?: Plugin;
  skills: HostedSkill[];
  servers: HostedServer[];
  parts: HostedPart[];
}

export interface CatalogPlugins {
  /** The release's own catalog, if the host reads one. */
  catalog?: Catalog;
  listed: CatalogPlugin[];
  unlisted: CatalogPlugin[];
  /** The names of the catalog's plugins that live elsewhere. */
  remote: string[];
}

export function readCatalogPlugins(subject: Subject, host: Catalog['host']): CatalogPlugins {
  const catalog = catalogFor(subject, host);
  const entries = catalog?.entries ?? [];
  const plugins = readPlugins(subject);
  const skills = readSkills(subject);

  function offer(
    root: string,
    name: string,
    market: string,
    path: string,
    entry?: JsonFile['data'],
  ): CatalogPlugin {
    const plugin = plugins.find((candidate) => candidate.root === root);
    const unit = { name: `${name}@${market}`, path };
    if (!plugin) return { unit, name, root, skills: [], servers: [], parts: [] };
    const manifest = manifestFor(plugin, host)?.data;
    const owner = textOf(manifest?.name) ?? name;
    const own = skills.filter((skill) => skill.plugin === root);
    const hosted = loadedSkills(own, root, host, manifest, entry).map((skill) => ({
      ...skill,
      handle: `${owner}:${host === 'codex' || skill.folder === root ? skill.name : posix.basename(skill.folder)}`,
    }));
    // Several entries may share a folder, and each has only the parts that it names itself.
    const asOffered = { ...plugin, entries: plugin.entries.filter((one) => one.name === name) };
    const [servers, parts] = [
      serversOf(subject, plugin, host, owner),
      partsOf(subject, asOffered, host, owner),
    ];
    return { unit, name, root, plugin, skills: hosted, servers, parts };
  }

  return {
    catalog,
    listed: entries
      .filter(isInstallable)
      .map(({ root = '', name = '', path, data }) => offer(root, name, catalog?.name ?? '', path, data)),
    unlisted: plugins.flatMap((plugin) => {
      const manifest = manifestFor(plugin, host);
      if (!manifest || entries.some(({ root }) => root === plugin.root)) return [];
      return offer(plugin.root, textOf(manifest.data.name) || 'unnamed', STAND_IN, manifest.path);
    }),
    remote: entries.flatMap(({ root, name = '' }) => (root === undefined ? name : [])),
  };
}

/**
 * Claude Code adds the folders that a manifest names to `skills/`, and Codex takes them instead. So does
 * Claude Code for a catalog entry, by which several plugins share out the skills of one folder.
 */
function loadedSkills(
  skills: readonly Skill[],
  root: string,
  host: Catalog['host'],
  manifest?: JsonFile['data'],
  entry?: JsonFile['data'],
): Skill[] {
  const namedBy = (data?: JsonFile['data']): string[] =>
    textsIn(data?.skills).map((path) => below(root, path));
  const chosen = skillsIn(skills, host === 'codex' ? namedBy(manifest) : root === '' ? namedBy(entry) : []);
  if (chosen.length > 0) return chosen;
  return skillsIn(skills, [root, below(root, 'skills'), ...namedBy(manifest), ...namedBy(entry)]);
}
