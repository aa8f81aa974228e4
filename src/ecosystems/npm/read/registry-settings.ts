import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import ini from 'ini';
import picomatch from 'picomatch';
import { foldersFrom } from '../../../core/folders.js';
import { isObject, textOf, textsIn } from '../../../core/json.js';
import { findNpm } from '../../../core/process/npm.js';
import { manifestIn } from './manifest.js';

/** npm settings by their names in an .npmrc, with variables filled in and paths made absolute. */
export type RegistrySettings = Readonly<Record<string, string | string[]>>;

/**
 * Where a registry is and how to reach it: addresses, credentials, proxies and certificates, then the cache
 * and the patience of a download. Any other setting could give an install that users do not get.
 */
const REACHES_REGISTRY = [
  /^(registry|@[^:]+:registry|replace-registry-host)$/,
  /^(\/\/.+|_auth|_authToken|_password|username)$/i,
  /^(proxy|https-proxy|noproxy|local-address)$/,
  /^(ca|cafile|cert|key|strict-ssl)$/,
  /^(cache|offline|maxsockets|fetch-[a-z-]+)$/,
];
const NAMES_PATH = /^(cache|cafile|userconfig|globalconfig|prefix)$|:(ca|cert|key)file$/;
const VARIABLE = /(?<!\\)\$\{([^${}?]+)(\?)?\}/g;

/** The registry settings that npm would use in this folder, from its files and from the environment. */
export function registrySettings(projectDir: string): RegistrySettings {
  const read = (path: string): RegistrySettings => settingsFrom(entriesIn(path), projectDir);
  const npm = findNpm();
  const builtIn = npm ? read(join(npm.dir, 'npmrc')) : {};
  // Each source wins over those that follow, and may say where they are.
  let all = npmrcFolders(projectDir).reduce(
    (found, folder) => ({ ...read(join(folder, '.npmrc')), ...found }),
    settingsFrom(entriesInEnvironment(), projectDir),
  );
  all = { ...read(textOf(all.userconfig) ?? join(homedir(), '.npmrc')), ...all };
  const prefix = textOf(all.prefix ?? builtIn.prefix) ?? process.env.PREFIX ?? nodePrefix();
  all = { ...builtIn, ...read(textOf(all.globalconfig) ?? join(prefix, 'etc/npmrc')), ...all };
  return Object.fromEntries(
    Object.entries(all).filter(([key]) => REACHES_REGISTRY.some((pattern) => pattern.test(key))),
  );
}

/** The address that serves a package. Undefined stands for npm's default. */
export function registryOf(settings: RegistrySettings, name: string): string | undefined {
  return textOf(settings[`${name.split('/')[0]}:registry`] ?? settings.registry);
}

/** The text of an .npmrc. It can hold tokens. */
export function npmrcOf(settings: RegistrySettings): string {
  return ini.stringify(settings);
}

/** The folder in which npm itself finds the project's registry for this package, or failing that its other settings. */
export function npmFolder(projectDir: string, name: string): string {
  const folders = npmrcFolders(projectDir).filter((folder) => existsSync(join(folder, '.npmrc')));
  const naming = (key: string): string | undefined =>
    folders.find((folder) => entriesIn(join(folder, '.npmrc')).some(([each]) => each === key));
  const usual = folders[0] ?? npmrcFolders(projectDir)[0] ?? projectDir;
  return naming(`${name.split('/')[0]}:registry`) ?? naming('registry') ?? usual;
}

/** npm reads a workspace member's settings from the root alone. pnpm reads the member's own as well. */
function npmrcFolders(projectDir: string): string[] {
  const folders = foldersFrom(resolve(projectDir));
  const own = folders.find((folder) =>
    ['package.json', '.npmrc'].some((file) => existsSync(join(folder, file))),
  );
  if (own === undefined) return [];
  for (const root of folders.slice(folders.indexOf(own) + 1)) {
    if (existsSync(join(root, 'pnpm-workspace.yaml'))) return [own, root];
    if (isMember(root, own)) return [root];
  }
  return [own];
}

function isMember(root: string, folder: string): boolean {
  const { workspaces } = manifestIn(root) ?? {};
  const path = relative(root, folder).replaceAll('\\', '/');
  const patterns = textsIn(isObject(workspaces) ? workspaces.packages : workspaces);
  const last = patterns.findLast((pattern) => {
    const glob = pattern.replaceAll('\\', '/').replace(/^!?(\.?\/)*|\/+$/g, '');
    return glob !== '' && picomatch.isMatch(path, glob);
  });
  return last !== undefined && !last.startsWith('!');
}

function nodePrefix(): string {
  const bin = dirname(realpathSync(process.execPath));
  return process.platform === 'win32' ? bin : dirname(bin);
}

/** As npm does, this passes over a file that it cannot read. */
function entriesIn(path: string): [string, unknown][] {
  try {
    return statSync(path).isFile() ? Object.entries(ini.parse(readFileSync(path, 'utf8'))) : [];
  } catch {
    return [];
  }
}

/** `npm_config_https_proxy` is `https-proxy`. A key that starts with an address keeps its spelling. */
function entriesInEnvironment(): [string, unknown][] {
  return Object.entries(process.env).flatMap(([name, value]): [string, unknown][] => {
    const key = /^npm_config_(.+)/i.exec(name)?.[1];
    if (key === undefined || !value) return [];
    const spelled = key.startsWith('//') ? key : key.replaceAll(/(?!^)_/g, '-').toLowerCase();
    return [[spelled, value]];
  });
}

function settingsFrom(entries: readonly [string, unknown][], projectDir: string): RegistrySettings {
  const fill = (text: string): string =>
    text.replace(VARIABLE, (whole, name: string, optional) => process.env[name] ?? (optional ? '' : whole));
  const valueOf = (key: string, value: unknown): string => {
    const text = fill(String(value));
    if (!NAMES_PATH.test(key) || text === '' || text === 'null') return text;
    return resolve(projectDir, text.replace(/^~(?=[/\\])/, homedir()));
  };
  return Object.fromEntries(
    entries.map(([key, value]) => [
      fill(key),
      Array.isArray(value) ? value.map((each) => valueOf(key, each)) : valueOf(key, value),
    ]),
  );
}
