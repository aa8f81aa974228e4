import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isObject, parseJsonFile, textsOf } from '../../../core/json.js';
import { LIMITS } from '../../../core/limits.js';
import type { FileTree } from '../../../core/subject.js';
import { withoutBom } from '../../../core/text.js';
import { rememberedByOwner } from '../../../core/remember.js';

/** A package.json as it shipped. Any field may hold anything, so each reader checks what it takes. */
export type Manifest = Readonly<Record<string, unknown>>;

export const DECLARATION_FILE = /\.d\.([cm]|\w+\.)?ts$/;
const INSTALL_EVENTS = ['preinstall', 'install', 'postinstall'] as const;
/** A package can have thousands of entries, and the format of each depends on a package.json. */
const readBefore = rememberedByOwner<Manifest | undefined>();

export interface ManifestFile extends ReturnType<typeof parseJsonFile> {
  text: string;
}

/** The one reader of package.json. As npm and Node do, it takes UTF-8, with or without a BOM. */
export function readManifestFile(path: string): ManifestFile | undefined {
  if (!existsSync(path) || !statSync(path).isFile()) return undefined;
  if (statSync(path).size > LIMITS.inputFileBytes)
    return { text: '', data: {}, fault: { reason: 'it is too large to read' } };
  const text = withoutBom(readFileSync(path, 'utf8'));
  if (text.includes('\0')) return { text, data: {}, fault: { reason: 'it is not saved as UTF-8' } };
  return { text, ...parseJsonFile(text) };
}

/** The package.json of a folder on disk. Undefined when it is absent or broken. */
export function manifestIn(dir: string): Manifest | undefined {
  const file = readManifestFile(join(dir, 'package.json'));
  return file?.fault ? undefined : file?.data;
}

/** A package.json that shipped. Undefined when it is absent or broken; `package/manifest` says which. */
export function readManifest(tree: FileTree, path = 'package.json'): Manifest | undefined {
  const file = tree.files.get(path);
  if (file === undefined || file.link !== undefined) return undefined;
  return readBefore(tree, path, () => manifestIn(join(tree.dir, path, '..')));
}

/** Each command that npm would link, with its file, whether or not that file shipped. */
export function binsOf(manifest: Manifest, tree: FileTree): Map<string, string> {
  const bins = declaredBins(manifest, tree).map(([name, path]): [string, string] => [
    posix.basename(name.replaceAll(/[\\:]/g, '/')),
    insidePackage(path),
  ]);
  return new Map(bins.filter(([name, path]) => !/^\.{0,2}$/.test(name) && path !== ''));
}

function declaredBins({ bin, name, directories }: Manifest, tree: FileTree): [string, string][] {
  if (typeof bin === 'string') return typeof name === 'string' ? [[name, bin]] : [];
  if (Array.isArray(bin)) return bin.filter((path) => typeof path === 'string').map((path) => [path, path]);
  if (isObject(bin)) return [...textsOf(bin)];
  const folder = textsOf(directories).get('bin');
  if (folder === undefined) return [];
  const prefix = insidePackage(`${folder}/`);
  return [...tree.files.keys()]
    .filter((path) => path.startsWith(prefix) && !/(^|\/)\./.test(path.slice(prefix.length)))
    .map((path) => [path, path]);
}

/** npm keeps a bin's path inside the package by dropping whatever would climb out. */
function insidePackage(path: string): string {
  return posix.join('/', path.replaceAll('\\', '/')).slice(1);
}

/** The scripts that run when a consumer installs the package, in their order. */
export function installScriptsOf(manifest: Manifest): Map<string, string> {
  const scripts = textsOf(manifest.scripts);
  return new Map(
    INSTALL_EVENTS.flatMap((event): [string, string][] => {
      const command = scripts.get(event);
      return command ? [[event, command]] : [];
    }),
  );
}

/** Whether the manifest names declarations, or they ship where TypeScript looks without being told. */
export function promisesTypes(manifest: Manifest, tree: FileTree): boolean {
  if (manifest.types || manifest.typings || manifest.typesVersions) return true;
  const main = typeof manifest.main === 'string' ? manifest.main : 'index.js';
  const exported = JSON.stringify(manifest.exports ?? null);
  if (/"types(@[^"]*)?":/.test(exported)) return true;
  const scripts = [main, ...[...exported.matchAll(/"(\.\/[^"]+)"/g)].map(([, path]) => path ?? '')];
  return scripts.some((script) => tree.files.has(declarationBeside(posix.normalize(script))));
}

/** Where TypeScript looks for the declarations of a script. */
export function declarationBeside(script: string): string {
  return script.replace(/(?:\.([cm]?)js)?$/, '.d.$1ts');
}
