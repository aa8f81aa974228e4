import { closest } from 'fastest-levenshtein';
import { ProofError } from '../core/errors.js';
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

const BUILT_IN = ['npm', 'mcp', 'tree', ...Object.keys(AGENT_VERSIONS)];

export interface ChosenHost {
  spec: HostSpec;
  /** The model that its prompt cases run on. */
  model?: Model;
}

/** `skills` only installs. */
export function takesPrompts({ name, commands }: HostSpec): boolean {
  return !commands && Object.hasOwn(AGENT_VERSIONS, name) && name !== 'skills';
}

/** The hosts named by `--host`, else by the config, else those that `fit` the subject. */
export function chooseHosts(
  config: Config,
  flagged: readonly string[] | undefined,
  fit: readonly string[],
): ChosenHost[] {
  const configured = config.hosts?.map((host) => (typeof host === 'string' ? parseHost(host) : host));
  // A flag picks hosts and versions; a host's commands and model still come from the config.
  const picked = flagged
    ?.map(parseHost)
    .map((host) => ({ ...configured?.find(({ name }) => name === host.name), ...host }));
  const hosts = picked ?? configured ?? fit.map(parseHost);
  const known = [...BUILT_IN, ...(configured ?? []).filter(({ install }) => install).map(({ name }) => name)];
  const chosen = (hosts.length > 0 ? hosts : [{ name: 'tree' }]).map((host) => ({
    spec: specOf(host, config, known),
    model: host.model ?? config.model,
  }));
  return [...new Map(chosen.map((host) => [JSON.stringify(host.spec), host])).values()];
}

function parseHost(text: string): HostConfig {
  const at = text.indexOf('@', 1);
  return at === -1 ? { name: text } : { name: text.slice(0, at), version: text.slice(at + 1) };
}

function specOf(host: HostConfig, config: Config, known: readonly string[]): HostSpec {
  const { name, version, tools, discover, install, list, invoke, remove } = host;
  if (install) return { name, version, tools, commands: { discover, install, list, invoke, remove } };
  if (!BUILT_IN.includes(name)) {
    const next = `Did you mean ${closest(name, known)}? The hosts are ${known.join(', ')}; the config can define others.`;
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
