import { posix } from 'node:path';
import { isObject, textOf, textsIn, textsOf } from '../../../core/json.js';
import { type JsonFile, readJsonFile } from '../../../subject/json-file.js';
import { below, locate } from '../../../subject/locate.js';
import type { FileTree, Subject } from '../../../core/subject.js';

export type PluginHost = 'claude-code' | 'codex' | 'gemini';

export interface Catalog extends JsonFile {
  /** Whose format it has. */
  host: 'claude-code' | 'codex';
  name?: string;
  entries: CatalogEntry[];
}

export interface CatalogEntry {
  /** The format, and the file, of its catalog. */
  host: Catalog['host'];
  path: string;
  name?: string;
  data: JsonFile['data'];
  /** The plugin's folder, where the source is a path. It may not have shipped. */
  root?: string;
}

export interface Plugin {
  /** Its folder. Empty for the subject's own root. */
  root: string;
  /** By the host whose format each has. */
  manifests: Partial<Record<PluginHost, JsonFile>>;
  /** The catalog entries that offer it. */
  entries: CatalogEntry[];
}

export const PLUGIN_HOSTS: readonly PluginHost[] = ['claude-code', 'codex', 'gemini'];

export const MANIFEST_PATHS = {
  'claude-code': '.claude-plugin/plugin.json',
  codex: '.codex-plugin/plugin.json',
  gemini: 'gemini-extension.json',
} as const;

/** The manifests that make a folder a plugin of some agent host. */
export const PLUGIN_MANIFESTS: readonly string[] = [
  ...Object.values(MANIFEST_PATHS),
  '.claude-plugin/marketplace.json',
];

const CATALOG_PATHS = [
  ['claude-code', '.claude-plugin/marketplace.json'],
  ['codex', '.agents/plugins/marketplace.json'],
] as const;

/** The plugin at the root, if there is one, and each that a catalog offers from within the subject. */
export function readPlugins(tree: FileTree): Plugin[] {
  const entries = readCatalogs(tree).flatMap((catalog) => catalog.entries);
  const roots = new Set(['', ...entries.flatMap(({ root }) => root ?? [])]);
  return [...roots]
    .filter((root) => locate(tree, root).kind === 'folder')
    .map((root) => ({
      root,
      manifests: manifestsIn(tree, root),
      entries: entries.filter((entry) => entry.root === root),
    }))
    .filter((plugin) => hostsOf(plugin).length > 0);
}

export function readCatalogs(tree: FileTree): Catalog[] {
  return CATALOG_PATHS.flatMap(([host, path]): Catalog[] => {
    const file = readJsonFile(tree, path);
    if (file === undefined) return [];
    const { name, plugins, metadata } = file.data;
    const base = textsOf(metadata).get('pluginRoot');
    const entries = (Array.isArray(plugins) ? plugins : [])
      .filter(isObject)
      .map((data) => ({ host, path, name: textOf(data.name), data, root: localRoot(data.source, base) }));
    return [{ ...file, host, name: textOf(name), entries }];
  });
}

/**
 * The plugins that a catalog of several offers from within the release. None where there is only one, which needs
 * no case of its own. With `host`, only those in the catalog that it reads.
 */
export function separatePlugins(tree: FileTree, host?: Catalog['host']): { name: string; root: string }[] {
  const catalogs = host === undefined ? readCatalogs(tree) : [catalogFor(tree, host) ?? []].flat();
  const offered = catalogs.flatMap(({ entries }) => entries).filter(isInstallable);
  const byName = new Map(offered.flatMap(({ name, root = '' }) => (name ? [[name, { name, root }]] : [])));
  return byName.size > 1 ? [...byName.values()] : [];
}

/** The catalog that a host reads: Codex falls back on Claude Code's. */
export function catalogFor(tree: FileTree, host: Catalog['host']): Catalog | undefined {
  const catalogs = readCatalogs(tree);
  return catalogs.find((one) => one.host === host) ?? catalogs.find((one) => one.host === 'claude-code');
}

/** Whether the entry offers a plugin from within the release. */
export function isInstallable({ root, data }: CatalogEntry): boolean {
  return root !== undefined && textsOf(data.policy).get('installation') !== 'NOT_AVAILABLE';
}

/** The hosts that the plugin ships a manifest or a catalog entry for. */
export function hostsOf({ manifests, entries }: Plugin): PluginHost[] {
  return PLUGIN_HOSTS.filter((host) => host in manifests || entries.some((entry) => entry.host === host));
}

/** The manifest that a host reads: Codex falls back on Claude Code's. */
export function manifestFor({ manifests }: Plugin, host: PluginHost): JsonFile | undefined {
  return manifests[host] ?? (host === 'codex' ? manifests['claude-code'] : undefined);
}

/** The paths that a field such as `skills` names, in any of the plugin's manifests and entries. */
export function declaredPaths({ root, manifests, entries }: Plugin, field: string): string[] {
  const paths = [...Object.values(manifests), ...entries].flatMap(({ data }) => textsIn(data[field]));
  return [...new Set(paths.map((path) => below(root, path)))];
}

function manifestsIn(tree: FileTree, root: string): Plugin['manifests'] {
  const manifests: Plugin['manifests'] = {};
  for (const host of PLUGIN_HOSTS) {
    const file = readJsonFile(tree, below(root, MANIFEST_PATHS[host]));
    if (file !== undefined) manifests[host] = file;
  }
  // Many programs have a plugin.json. Only its schema tells that one is meant for agents.
  const portable = readJsonFile(tree, below(root, 'plugin.json'));
  if (portable && /agent-?plugins/i.test(textOf(portable.data.$schema) ?? '')) manifests.codex ??= portable;
  return manifests;
}

/** The folder of the release that a source names: as a path, or as a URL that is relative to the catalog. */
function localRoot(source: unknown, base = ''): string | undefined {
  const fields = textsOf(source);
  const [kind, url] = [fields.get('source'), fields.get('url') ?? ''];
  if (/^\.\.?(?:\/|$)/.test(url))
    return below(posix.join(url, (kind === 'git-subdir' && fields.get('path')) || ''));
  const path = kind === 'local' ? fields.get('path') : textOf(source);
  if (path === undefined || /^(?:[a-z][\w+.-]*:|git@|\/)/i.test(path)) return undefined;
  return below(posix.normalize(path.startsWith('.') ? path : `${base || '.'}/${path}`));
}

/**
 * Whether a catalog is published below github.com/anthropics, for which Claude Code reserves some names. A release
 * that came from no public address is taken at its word.
 */
export function isByAnthropic({ release }: Pick<Subject, 'release'>, { data }: Catalog): boolean {
  if (release.source?.startsWith('git+https://'))
    return release.source.startsWith('git+https://github.com/anthropics/');
  const owner = textsOf(data.owner);
  return owner.get('name') === 'Anthropic' || (owner.get('email') ?? '').endsWith('@anthropic.com');
}
