import { compilePattern } from '../../checks/pattern.js';
import type { HostType } from '../../core/ecosystem.js';
import { messageOf } from '../../core/errors.js';
import type { Config, HostConfig } from '../../core/generated/types.js';
import { nearestName } from '../../core/nearest.js';
import { ALL_HOSTS } from '../hosts.js';
import { errorAt, type YamlFile } from './yaml-file.js';
import { readYaml } from './yaml.js';

const HOST_COMMANDS = ['discover', 'install', 'list', 'invoke', 'remove'] as const;

/** Reads proof.yaml, and checks what its schema cannot. */
export async function readConfig(
  path: string,
  shownAs: string,
  builtInHosts: readonly HostType[],
): Promise<YamlFile<Config>> {
  const file = await readYaml(path, 'config', shownAs);
  checkPatterns(file);
  checkHosts(file, builtInHosts);
  return file;
}

function checkPatterns(file: YamlFile<Config>): void {
  for (const [index, pattern] of (file.value.package?.private_patterns ?? []).entries()) {
    try {
      compilePattern(pattern);
    } catch (error) {
      const message = `this pattern does not compile: ${messageOf(error)}`;
      const next = 'Write a JavaScript regular expression, with a backslash before a literal ( [ * or +.';
      throw errorAt(file, ['package', 'private_patterns', index], message, next);
    }
  }
}

function checkHosts(file: YamlFile<Config>, builtInHosts: readonly HostType[]): void {
  const lines = new Map<string, number>();
  for (const [index, entry] of (file.value.hosts ?? []).entries()) {
    const path = ['hosts', index];
    const host: HostConfig = typeof entry === 'string' ? { name: entry.replace(/@.+/, '') } : entry;
    // Two versions of a built-in host are two hosts.
    const label = typeof entry === 'string' ? entry : host.name + (host.version ? `@${host.version}` : '');
    const fault = hostFault(host, builtInHosts, lines.get(label));
    if (fault) throw errorAt(file, path, ...fault);
    lines.set(label, file.lineOf(path));
  }
}

function hostFault(
  host: HostConfig,
  builtInHosts: readonly HostType[],
  earlierLine?: number,
): [message: string, next: string] | undefined {
  const { name } = host;
  const command = HOST_COMMANDS.find((key) => host[key] !== undefined);
  if (earlierLine !== undefined) {
    return [`duplicate host "${name}"; it is also on line ${earlierLine}`, 'Keep one of the two.'];
  }
  if (name.includes('@')) return [`a host's name cannot hold @`, 'Put the version under the key "version".'];
  const builtIn = builtInHosts.find((type) => type.name === name);
  const isCustom = host.install !== undefined;
  if (command && builtIn && !builtIn.yieldsToCustom) {
    return [`the built-in host "${name}" takes no "${command}"`, 'Give your own host another name.'];
  }
  if (host.network !== undefined && !isCustom) {
    return [
      `only a host with its own "install" takes "network"`,
      'Remove it: a built-in host fetches by itself.',
    ];
  }
  if (host.path !== undefined && (isCustom || !builtIn?.takesPath)) {
    return [
      `the host "${name}" takes no "path"`,
      'Remove it. To use a program on your PATH, name it under "tools".',
    ];
  }
  if (isCustom) return undefined;
  if (command) return [`the host "${name}" has no "install"`, 'Add the command that installs the release.'];
  const names = [...builtInHosts.map((type) => type.name), ALL_HOSTS];
  if (names.includes(name)) return undefined;
  return [
    `unknown host "${name}"; did you mean "${nearestName(name, names)}"?`,
    `The built-in hosts are ${names.join(', ')}. A host of your own needs "name" and "install".`,
  ];
}
