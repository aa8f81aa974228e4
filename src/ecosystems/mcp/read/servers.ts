import { posix } from 'node:path';
import type { Config } from '../../../core/generated/types.js';
import { isObject, textOf, textsIn, textsOf } from '../../../core/json.js';
import type { Subject } from '../../../core/subject.js';
import { below, locate } from '../../../subject/locate.js';
import { type McpConfig, readMcpConfigs } from './configs.js';
import { binsOf, readManifest } from '../../npm/read/manifest.js';
import { type PluginHost, readCatalogs, readPlugins } from '../../agents/read/plugins.js';

/** An MCP server as a manifest declares it. Variables in it are not expanded. */
export interface DeclaredServer {
  name: string;
  /** The file that declares it, and the hosts that read that file. */
  path: string;
  hosts: readonly PluginHost[];
  /** The folder that `${CLAUDE_PLUGIN_ROOT}` and its like stand for. */
  root: string;
  /** Only a server of the `release` can be proved; the others run elsewhere, or are fetched when they start. */
  origin: 'release' | 'remote' | 'third-party';
  /** `npx THIS-PACKAGE` has become the package's own command. Empty for a remote server. */
  argv: string[];
  env: Record<string, string>;
  cwd?: string;
}

/** The variables by which hosts name a plugin's folder. */
export const ROOT_VARIABLE = /\$\{(?:CLAUDE_PLUGIN_ROOT|PLUGIN_ROOT|extensionPath)\}/g;
/** A word that names a script, and is no flag, address, package or line of code. */
export const SCRIPT_FILE = /^[^@$:=-][^:=;\n]*\.(?:[cm]?[jt]s|py|sh|rb)$/;
/** A script by its absolute path, outside the folders that every machine has: only its author has it. */
export const AUTHORS_SCRIPT = /^(?:\/(?!usr\/|opt\/)|[A-Za-z]:[\\/])[^:=;\n]*\.(?:[cm]?[jt]s|py|sh|rb)$/;
const FETCHERS = new Set(['npx', 'bunx', 'pnpx', 'pnpm', 'yarn', 'uvx', 'uv', 'pipx', 'docker', 'podman']);

/** Every declaration. A server that is declared for several hosts in several files appears once for each file. */
export function readMcpServers(subject: Subject): DeclaredServer[] {
  return readMcpConfigs(subject).flatMap((config) =>
    Object.entries(config.servers)
      .flatMap(([name, fields]) => (isObject(fields) ? serverOf(subject, config, name, fields) : []))
      // Outside a plugin, the file also lists the tools that the project's developers use.
      .filter(({ origin }) => config.plugin !== undefined || origin === 'release'),
  );
}

function serverOf(
  subject: Subject,
  config: McpConfig,
  name: string,
  fields: Record<string, unknown>,
): DeclaredServer[] {
  const declared = {
    name,
    path: config.file.path,
    hosts: config.hosts,
    root: config.plugin?.root ?? '',
    env: Object.fromEntries(textsOf(fields.env)),
    cwd: textOf(fields.cwd),
  };
  const command = textOf(fields.command);
  if (!command) return (fields.url ?? fields.httpUrl) ? [{ ...declared, origin: 'remote', argv: [] }] : [];
  const written = [command, ...textsIn(fields.args)];
  const own = ownCommand(subject, written);
  const isReleased = own !== undefined || runsReleasedCode(subject, config, written);
  return [{ ...declared, origin: isReleased ? 'release' : 'third-party', argv: own ?? written }];
}

/** The argv that starts one of the package's own commands, where `argv` does so directly or through npx. */
export function ownCommand(subject: Subject, argv: readonly string[]): string[] | undefined {
  const manifest = subject.isNpmPackage ? readManifest(subject) : undefined;
  if (manifest === undefined) return undefined;
  const bins = binsOf(manifest, subject);
  const [program = '', ...args] = argv;
  if (bins.has(program)) return [...argv];
  if (!['npx', 'bunx', 'pnpx'].includes(program)) return undefined;

  const words = args.flatMap((arg) =>
    arg.startsWith('--package=') ? ['-p', arg.slice('--package='.length)] : arg,
  );
  const at = words.findIndex((word) => !word.startsWith('-'));
  const [spec = '', ...rest] = words.slice(at);
  const { name } = subject.release;
  if (spec !== name && !spec.startsWith(`${name}@`)) return undefined;
  if (['-p', '--package'].includes(words[at - 1] ?? ''))
    return rest.slice(rest.findIndex((word) => !word.startsWith('-')));
  return [defaultCommand(subject) ?? posix.basename(name), ...rest];
}

/** The command that `npx PACKAGE` runs: the only one, or else the one that is named like the package. */
export function defaultCommand(subject: Subject): string | undefined {
  const bins = binsOf(readManifest(subject) ?? {}, subject);
  const isOnly = new Set(bins.values()).size === 1;
  return [...bins.keys()].find((name) => isOnly || name === posix.basename(subject.release.name));
}

function runsReleasedCode(subject: Subject, { plugin }: McpConfig, argv: readonly string[]): boolean {
  if (FETCHERS.has(argv[0] ?? '')) return false;
  const isShipped = (word: string): boolean =>
    locate(subject, below(plugin?.root ?? '', word.replaceAll(ROOT_VARIABLE, '.'))).kind === 'file';
  if (argv.some(isShipped)) return true;
  // A project's own file may well start a script from a folder that the package leaves out.
  if (plugin === undefined && subject.isNpmPackage) return false;
  if (plugin && (isInlineProgram(argv) || argv.some((word) => AUTHORS_SCRIPT.test(word)))) return true;
  return argv.some(
    (word) =>
      word.search(ROOT_VARIABLE) !== -1 ||
      word.startsWith('./') ||
      (SCRIPT_FILE.test(word) && !word.startsWith('/')),
  );
}

/** Code that the manifest itself holds, unless it is a wrapper that starts or reaches something else. */
function isInlineProgram([program, flag = '', code = '']: readonly string[]): boolean {
  return program === 'node' && ['-e', '--eval'].includes(flag) && !/child_process|https?:/.test(code);
}

/** Whether the subject ships a plugin, a catalog of plugins, or a config that declares a server. */
export function hasPluginFiles(subject: Subject): boolean {
  return [readPlugins, readCatalogs, readMcpServers].some((read) => read(subject).length > 0);
}

/** The declared servers whose code is the release's. */
export function ownServers(subject: Subject): DeclaredServer[] {
  return readMcpServers(subject).filter(({ origin }) => origin === 'release');
}

/** Whether the config or a manifest says how to start a server of the release. */
export function namesServer(subject: Subject, { mcp_servers = {} }: Config): boolean {
  return Object.keys(mcp_servers).length > 0 || ownServers(subject).length > 0;
}
