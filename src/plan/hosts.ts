import { BUILT_IN_HOSTS } from './config/config.js';
import { ProofError } from '../core/errors.js';
import { nearestName } from '../core/nearest.js';
import type { Config, HostConfig, HostSpec, Model } from '../core/generated/types.js';

/** The agent hosts, and the version of each that is installed unless another is asked for. */
export const AGENT_VERSIONS: Readonly<Record<string, string>> = {
  'claude-code': '2.1.358',
  codex: '0.177.3',
  gemini: '0.72.0',
  opencode: '1.19.5',
  // Later versions need Node 22.
  skills: '1.5.18',
};

export interface ChosenHost {
  spec: HostSpec;
  /** The model that its prompt cases run on. */
  model?: Model;
}

/** `skills` only installs. */
export function takesPrompts({ name, commands }: HostSpec): boolean {
  return !commands && Object.hasOwn(AGENT_VERSIONS, name) && name !== 'skills';
}

export interface HostChoice {
  /** Those that --host names, else the usual ones. */
  chosen: ChosenHost[];
  /** Those of the config, else those that fit the subject. */
  usual: ChosenHost[];
  /** Whether --host was given. */
  narrowed: boolean;
  /** Any host, with what the config says of it. A bare name means each version that the config lists. */
  named: (nameAndVersion: string) => ChosenHost[];
}

export function chooseHosts(
  config: Config,
  flagged: readonly string[] | undefined,
  fit: readonly string[],
): HostChoice {
  const configured = config.hosts?.map((host) => (typeof host === 'string' ? parseHost(host) : host));
  const known = [...new Set([...BUILT_IN_HOSTS, ...(configured ?? []).map(({ name }) => name)])];
  const choose = (host: HostConfig): ChosenHost => ({
    spec: specOf(host, config, known),
    model: host.model ?? config.model,
  });

  // Another version of a host still takes its commands and its model from the config.
  function named(text: string): ChosenHost[] {
    const asked = parseHost(text);
    const namesake = configured?.find(({ name }) => name === asked.name);
    const listed = configured?.filter((host) => answersTo(host, text)) ?? [];
    return (listed.length > 0 ? listed : [{ ...namesake, ...asked }]).map(choose);
  }

  const usual = distinct(configured?.map(choose) ?? fit.flatMap(named));
  const chosen = flagged ? distinct(flagged.flatMap(named)) : usual;
  return { chosen, usual, narrowed: flagged !== undefined, named };
}

/** Whether `NAME` or `NAME@VERSION` means this host. */
export function answersTo(host: Pick<HostSpec, 'name' | 'version'>, text: string): boolean {
  const { name, version = host.version } = parseHost(text);
  return host.name === name && host.version === version;
}

export function distinct(hosts: readonly ChosenHost[]): ChosenHost[] {
  return [...new Map(hosts.map((host) => [hostLabel(host.spec), host])).values()];
}

export function hostLabel({ name, version }: HostSpec): string {
  return version === undefined ? name : `${name}@${version}`;
}

function parseHost(text: string): HostConfig {
  const at = text.indexOf('@', 1);
  return at === -1 ? { name: text } : { name: text.slice(0, at), version: text.slice(at + 1) };
}

function specOf(host: HostConfig, config: Config, known: readonly string[]): HostSpec {
  const { name, version, tools, discover, install, list, invoke, remove } = host;
  if (install) return { name, version, tools, commands: { discover, install, list, invoke, remove } };
  if (!BUILT_IN_HOSTS.includes(name)) {
    const next = `Did you mean ${nearestName(name, known)}? The hosts are ${known.join(', ')}; the config can define others.`;
    throw new ProofError('host-unknown', `there is no host named ${name}`, next);
  }
  if (version !== undefined && (name === 'mcp' || name === 'tree')) {
    throw new ProofError('host-version', `the host ${name} has no version to pick`, `Write it as ${name}.`);
  }
  if (version !== undefined && !/^\d+\.\d+\.\d+(-[\w.-]+)?$/.test(version)) {
    const next = 'Give all three numbers, since evidence belongs to one version of a host.';
    throw new ProofError('host-version', `${name}@${version} is not an exact version`, next);
  }
  return {
    name,
    version: version ?? AGENT_VERSIONS[name],
    tools,
    mcp_servers: name === 'mcp' ? config.mcp_servers : undefined,
  };
}
