import semver from 'semver';
import type { Finding } from '../../../../core/generated/types.js';
import { isObject, textOf, textsIn } from '../../../../core/json.js';
import { nearestName } from '../../../../core/nearest.js';
import type { Subject } from '../../../../core/subject.js';
import { errorIf } from '../../../../core/wording.js';
import type { JsonFile } from '../../../../subject/json-file.js';
import { below, locate } from '../../../../subject/locate.js';
import { hostsOf, manifestFor, type Plugin, type PluginHost } from '../../read/plugins.js';
import { finding } from './wording.js';
import { checkJson, placeOf } from './json.js';

const NAMES: Record<PluginHost, RegExp> = {
  'claude-code': /^\S+$/,
  codex: /^[\w.-]+$/,
  gemini: /^[A-Za-z\d-]+$/,
};
const PATH_FIELDS: Record<PluginHost, readonly string[]> = {
  'claude-code': ['skills', 'commands', 'agents', 'hooks', 'mcpServers', 'lspServers', 'outputStyles'],
  codex: ['skills', 'hooks', 'mcpServers', 'apps'],
  gemini: ['contextFileName'],
};
const CLAUDE_KINDS: Readonly<Record<string, string>> = { skills: 'folder', agents: 'file' };
const TEXT_FIELDS = ['name', 'version', 'description', 'homepage', 'repository', 'license'];
const CLAUDE_KEYS = [
  ...TEXT_FIELDS,
  ...PATH_FIELDS['claude-code'],
  ...'$schema displayName author keywords metadata dependencies userConfig settings channels'.split(' '),
  ...'defaultEnabled experimental monitors themes workflows'.split(' '),
  ...'icon documentationUrl supportUrl privacyPolicyUrl termsOfServiceUrl'.split(' '),
];

/** Each manifest, as each host that the plugin ships for would read it. */
export function checkManifests(subject: Subject, plugin: Plugin): Finding[] {
  return hostsOf(plugin).flatMap((host) => {
    const file = manifestFor(plugin, host);
    if (file === undefined) return [];
    return checkJson(file, () =>
      Array.isArray(file.data.plugins)
        ? [finding('plugin-manifest-swapped', 'error', { holds: 'a catalog' }, { path: file.path })]
        : [
            ...checkName(file, host, plugin),
            ...checkVersion(file, host, plugin),
            ...checkPaths(subject, plugin.root, file, host),
            ...(host === 'claude-code' ? checkClaudeFields(file) : []),
          ],
    );
  });
}

/** The paths in a manifest, or in a catalog entry that stands in for one. */
export function checkPaths(subject: Subject, root: string, file: JsonFile, host: PluginHost): Finding[] {
  return PATH_FIELDS[host].flatMap((field) =>
    textsIn(file.data[field]).flatMap((path) => {
      if (/^https?:/.test(path)) return [];
      const place = placeOf(file, path);
      if (host !== 'gemini' && !isPluginPath(path)) {
        // Codex ignores such a path, and loads the usual folder all the same.
        const isHarmless = host === 'codex' && below(path) === field;
        return finding('plugin-path-invalid', errorIf(!isHarmless), { field, path, host }, place);
      }
      const { kind } = locate(subject, below(root, path));
      if (kind === 'missing' || kind === 'outside')
        return finding('plugin-path-missing', 'error', { field, path }, place);
      const wanted = host === 'claude-code' ? (CLAUDE_KINDS[field] ?? kind) : kind;
      return kind === wanted
        ? []
        : finding('plugin-field-type', 'error', { field, wanted: `a list of ${wanted}s`, host }, place);
    }),
  );
}

export function isPluginPath(path: string): boolean {
  return /^\.(?:\/|$)/.test(path) && !path.split('/').includes('..');
}

function checkName(file: JsonFile, host: PluginHost, plugin: Plugin): Finding[] {
  const name = textOf(file.data.name);
  if (!name) return [finding('plugin-field-missing', 'error', { field: 'name', host }, { path: file.path })];
  if (!NAMES[host].test(name))
    return [finding('plugin-name-invalid', 'error', { name, host }, placeOf(file, name))];
  if (host === 'gemini') return [];
  // Codex reads its own catalog where there is one, and otherwise Claude Code's.
  const own = plugin.entries.filter((entry) => entry.host === host);
  const [entry, ...others] = own.length > 0 ? own : plugin.entries;
  if (entry?.name === undefined || [entry, ...others].some((listed) => listed.name === name)) return [];
  const facts = { entry: entry.name, manifest: name };
  return [finding('plugin-name-mismatch', errorIf(host === 'codex'), facts, placeOf(file, name))];
}

function checkVersion(file: JsonFile, host: PluginHost, { entries }: Plugin): Finding[] {
  const version = file.data.version ?? entries.find((entry) => entry.host === host)?.data.version;
  if (version === undefined && host === 'gemini') {
    return [finding('plugin-field-missing', 'error', { field: 'version', host }, { path: file.path })];
  }
  return semver.valid(textOf(version))
    ? []
    : [finding('plugin-version-unusable', 'warning', {}, placeOf(file, 'version'))];
}

/** Claude Code installs a plugin whose descriptive fields have the wrong type. Only its validator minds. */
function checkClaudeFields(file: JsonFile): Finding[] {
  return Object.entries(file.data).flatMap(([key, value]) => {
    const place = placeOf(file, key);
    if (!CLAUDE_KEYS.includes(key))
      return finding('plugin-key-unknown', 'warning', { key, nearest: nearestName(key, CLAUDE_KEYS) }, place);
    const wanted = wantedType(key, value);
    if (wanted === undefined) return [];
    const facts = { field: key, wanted, host: 'claude-code' } as const;
    return finding('plugin-field-type', errorIf(key === 'skills'), facts, place);
  });
}

function wantedType(key: string, value: unknown): string | undefined {
  if (TEXT_FIELDS.includes(key) && typeof value !== 'string') return 'a text';
  if (key === 'author' && !isObject(value)) return 'an object with a `name`';
  if (key === 'keywords' && !Array.isArray(value)) return 'a list';
  const isPaths = textsIn(value).length === [value].flat().length;
  return key === 'skills' && !isPaths ? 'a path or a list of paths' : undefined;
}
