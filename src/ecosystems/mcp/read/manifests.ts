// The files that describe an MCP server to a registry or a desktop client.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { isObject, textOf } from '../../../core/json.js';
import type { FileTree, Subject } from '../../../core/subject.js';
import { type JsonFile, readJsonFile } from '../../../subject/json-file.js';
import { readManifest } from '../../npm/read/manifest.js';

const SERVER_JSON = 'server.json';

/** The MCP Registry's description of a server. Undefined when there is none: other programs use the name too. */
export function readServerJson(tree: FileTree, manifest = readManifest(tree)): JsonFile | undefined {
  const file = readJsonFile(tree, SERVER_JSON);
  if (file === undefined) return undefined;
  const { name, packages, remotes } = file.data;
  const isForMcp =
    manifest?.mcpName !== undefined ||
    /modelcontextprotocol\.io\/schemas|"registry_?type"/i.test(file.text) ||
    (/^[\w.-]+\/[\w.-]+$/.test(textOf(name) ?? '') && Array.isArray(packages ?? remotes));
  return isForMcp ? file : undefined;
}

/** Most packages keep the file out of their tarball, so the one in the project's folder counts too. */
export function serverJsonOf(subject: Subject): JsonFile | undefined {
  const { projectDir: dir, isNpmPackage, files } = subject;
  if (dir === undefined || !isNpmPackage || files.has(SERVER_JSON)) return readServerJson(subject);
  const stats = lstatSync(join(dir, SERVER_JSON), { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  const beside = { dir, files: new Map([[SERVER_JSON, { id: '', size: stats.size, executable: false }]]) };
  return readServerJson(beside, readManifest(subject));
}

/** The entries of `packages` that are on npm. */
export function npmEntriesOf(serverJson: JsonFile | undefined): Record<string, unknown>[] {
  return [serverJson?.data.packages]
    .flat()
    .filter(isObject)
    .filter((entry) => (entry.registryType ?? entry.registry_type) === 'npm');
}

/** The manifest of an MCP bundle. A browser extension has a manifest.json too, with a number for its version. */
export function readBundleManifest(tree: FileTree): JsonFile | undefined {
  const file = readJsonFile(tree, 'manifest.json');
  return file && /"(?:dxt_version|mcp_config)"|"manifest_version"\s*:\s*"0\./.test(file.text)
    ? file
    : undefined;
}

/** The paths of the packed bundles that ship, apart from those that tests use. */
export function bundlesIn({ files }: FileTree): string[] {
  return [...files].flatMap(([path, { link }]) =>
    link === undefined && path.endsWith('.mcpb') && !/(?:^|\/)_*(?:tests?|fixtures?)_*\//.test(path)
      ? path
      : [],
  );
}

/** `mcpName` counts, so that a package gets the same cases from its tarball as from its folder. */
export function hasMcpManifests(subject: Subject): boolean {
  const isNamed = subject.isNpmPackage && readManifest(subject)?.mcpName !== undefined;
  return isNamed || Boolean(serverJsonOf(subject) ?? readBundleManifest(subject) ?? bundlesIn(subject)[0]);
}
