import type { Finding } from '../../../../core/generated/types.js';
import { isObject, textOf } from '../../../../core/json.js';
import type { Subject } from '../../../../core/subject.js';
import { locate } from '../../../../subject/locate.js';
import { type Catalog, type CatalogEntry, isByAnthropic } from '../../read/plugins.js';
import { finding } from './wording.js';
import { checkJson, placeOf } from './json.js';
import { checkPaths, isPluginPath } from './manifests.js';

const RESERVED_NAMES = new Set([
  'claude-plugins-official',
  'claude-code-plugins',
  'anthropic-plugins',
  'anthropic-agent-skills',
  'agent-skills',
]);
/** The field that each kind of source cannot do without. */
const SOURCE_FIELDS = new Map([
  ['github', 'repo'],
  ['url', 'url'],
  ['git-subdir', 'path'],
  ['npm', 'package'],
  ['local', 'path'],
]);

export function checkCatalog(subject: Subject, catalog: Catalog): Finding[] {
  return checkJson(catalog, () => {
    const { path, data, entries } = catalog;
    if (data.plugins === undefined && ['version', 'author', 'skills'].some((key) => key in data)) {
      return [finding('plugin-manifest-swapped', 'error', { holds: 'a plugin manifest' }, { path })];
    }
    return [
      ...checkHead(subject, catalog),
      ...checkDuplicates(catalog),
      ...entries.flatMap((entry) => checkEntry(subject, catalog, entry)),
    ];
  });
}

function checkHead(subject: Subject, catalog: Catalog): Finding[] {
  const { host, path, name = '', data, entries } = catalog;
  const required = host === 'claude-code' ? ['name', 'owner', 'plugins'] : ['name', 'plugins'];
  const missing = required.filter((key) => !data[key]);
  if (missing.length > 0)
    return missing.map((key) => finding('plugin-field-missing', 'error', { field: key, host }, { path }));
  const mistyped = (key: string, wanted: string): Finding =>
    finding('plugin-field-type', 'error', { field: key, wanted, host }, placeOf(catalog, key));
  const findings: Finding[] = [];
  if (!Array.isArray(data.plugins) || data.plugins.length > entries.length) {
    findings.push(mistyped('plugins', 'a list of objects'));
  }
  if (!/^\S+$/.test(name))
    findings.push(finding('plugin-name-invalid', 'error', { name, host }, placeOf(catalog, 'name')));
  if (host === 'codex') return findings;
  if (!isObject(data.owner) || !textOf(data.owner.name))
    findings.push(mistyped('owner', 'an object with a `name`'));
  if (RESERVED_NAMES.has(name) && !isByAnthropic(subject, catalog))
    findings.push(finding('catalog-name-reserved', 'error', { name }, placeOf(catalog, name)));
  return findings;
}

function checkDuplicates(catalog: Catalog): Finding[] {
  const seen = new Set<string>();
  return catalog.entries.flatMap(({ name }) => {
    if (name === undefined) return [];
    if (seen.has(name)) return finding('catalog-entry-duplicate', 'error', { name }, placeOf(catalog, name));
    seen.add(name);
    return [];
  });
}

function checkEntry(subject: Subject, catalog: Catalog, entry: CatalogEntry): Finding[] {
  const { host, path, name, root, data } = entry;
  if (!name) return [finding('plugin-field-missing', 'error', { field: 'plugins[].name', host }, { path })];
  const why = sourceFault(catalog, data.source);
  if (why !== undefined)
    return [finding('catalog-source-invalid', 'error', { entry: name, why, host }, placeOf(catalog, name))];
  if (root === undefined) return [];
  if (locate(subject, root).kind === 'folder') return checkPaths(subject, root, { ...catalog, data }, host);
  const facts = { entry: name, folder: `./${root}` };
  return [finding('catalog-source-missing', 'error', facts, placeOf(catalog, name))];
}

function sourceFault(catalog: Catalog, source: unknown): string | undefined {
  if (typeof source === 'string') {
    const { metadata } = catalog.data;
    const isBareName = isObject(metadata) && 'pluginRoot' in metadata && /^\w[\w.-]*$/.test(source);
    return isBareName || isPluginPath(source)
      ? undefined
      : `"${source}" is no path within the catalog's folder`;
  }
  const kind = isObject(source) ? textOf(source.source) : undefined;
  if (!isObject(source) || kind === undefined)
    return 'is neither a path nor an object that names its `source`';
  if (kind === 'local' && catalog.host === 'claude-code')
    return 'has the form "local", which only Codex reads';
  const field = SOURCE_FIELDS.get(kind);
  if (field !== undefined && !textOf(source[field])) return `has no \`${field}\``;
  if (kind === 'local') return sourceFault(catalog, source.path);
  const isPinnedBadly = 'sha' in source && !/^[\da-f]{40}$/.test(textOf(source.sha) ?? '');
  return isPinnedBadly ? 'has a `sha` that is not all 40 digits of a commit' : undefined;
}
