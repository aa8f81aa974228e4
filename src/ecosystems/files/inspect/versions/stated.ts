import semver from 'semver';
import { isObject, textOf } from '../../../../core/json.js';
import type { Subject } from '../../../../core/subject.js';
import { type JsonFile, lineOf, readJsonFile } from '../../../../subject/json-file.js';
import { below } from '../../../../subject/locate.js';
import { type Plugin, readCatalogs, readPlugins } from '../../../agents/read/plugins.js';
import { ownServers } from '../../../mcp/read/servers.js';

export interface StatedVersion {
  version: string;
  name?: string;
  path: string;
  line?: number;
  /** From a private package.json that only holds the project's tools. No user sees its version. */
  isTooling?: boolean;
  /** From a plugin that ships in an npm package of another name, which may be only its server. */
  mayDiffer?: boolean;
}

/**
 * The versions that must agree, the most authoritative first: the subject's own, and those of each plugin in a
 * folder of its own. Other nested manifests, such as a fixture's, have nothing to do with the release.
 */
export function statedVersions(subject: Subject): { own: StatedVersion[]; nested: StatedVersion[][] } {
  const plugins = readPlugins(subject);
  const rootPlugin = plugins.find(({ root }) => root === '');
  const own = [...statedIn(subject, '', rootPlugin), ...statedAboutPackage(subject)];
  const nested = plugins.filter((plugin) => plugin !== rootPlugin);
  return { own, nested: nested.map((plugin) => statedIn(subject, plugin.root, plugin)) };
}

function statedIn(subject: Subject, root: string, plugin?: Plugin): StatedVersion[] {
  const byPlugin = [
    ...Object.values(plugin?.manifests ?? {}).flatMap((file) => statedBy(file)),
    ...(plugin?.entries ?? []).flatMap(({ path, data }) => statedBy(readJsonFile(subject, path), data)),
  ];
  const manifest = readJsonFile(subject, below(root, 'package.json'));
  const [byPackage] = statedBy(manifest);
  if (byPackage === undefined) return byPlugin;
  const isNamesake = byPlugin.some(({ name }) => name === byPackage.name?.split('/').at(-1));
  // A server that a plugin bundles has a package.json, and so a version, of its own.
  const isOfServer = byPlugin.length > 0 && ownServers(subject).some((server) => server.root === root);
  if (root === '' && subject.isNpmPackage) {
    return [
      byPackage,
      ...byPlugin.map((stated) => ({ ...stated, mayDiffer: (isOfServer && !isNamesake) || undefined })),
    ];
  }
  if (isOfServer && (root !== '' || !isNamesake)) return byPlugin;
  const isPrivate = Boolean(manifest?.data.private);
  const isTooling =
    isPrivate && (byPackage.version.startsWith('0.0.0') || (byPlugin.length > 0 && !isNamesake));
  return [...byPlugin, { ...byPackage, isTooling }];
}

/** Other registries' manifests for the same package, and catalog entries that pin it on npm. */
function statedAboutPackage(subject: Subject): StatedVersion[] {
  const { name } = subject.release;
  const mirrors = ['jsr.json', 'deno.json', 'npm-shrinkwrap.json']
    .flatMap((path) => statedBy(readJsonFile(subject, path)))
    .filter((stated) => stated.name === name);
  const server = readJsonFile(subject, 'server.json');
  const listed = recordsIn(server?.data.packages).filter(({ identifier }) => identifier === name);
  const pinned = readCatalogs(subject).flatMap((catalog) =>
    catalog.entries.flatMap(({ data }) =>
      recordsIn([data.source]).flatMap((source) =>
        source.package === name ? [...statedBy(catalog, data), ...statedBy(catalog, source)] : [],
      ),
    ),
  );
  // A range, or a word that the publishing job replaces, states no version.
  return [...mirrors, ...listed.flatMap((data) => statedBy(server, data)), ...pinned].filter(
    ({ version }) => semver.valid(version) !== null && !version.startsWith('0.0.0'),
  );
}

function statedBy(file: JsonFile | undefined, data = file?.data): StatedVersion[] {
  const version = textOf(data?.version);
  if (file === undefined || version === undefined) return [];
  return [{ version, name: textOf(data?.name), path: file.path, line: lineOf(file, version) }];
}

function recordsIn(list: unknown): Record<string, unknown>[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}
