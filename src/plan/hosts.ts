import { type Ecosystem, type HostType, hostTypeOf, hostTypesOf } from '../core/ecosystem.js';
import { ProofError } from '../core/errors.js';
import type { Config, HostConfig, HostSpec, Model, Step } from '../core/generated/types.js';
import { nearestName } from '../core/nearest.js';
import type { Subject } from '../core/subject.js';

/** Stands for every host that fits what the release promises. */
export const ALL_HOSTS = 'all';

export interface ChosenHost {
  type: HostType;
  spec: HostSpec;
  /** The model that its prompt cases run on. */
  model?: Model;
  /** The folder that the config says it is installed in. Like the model's address, it is never stored. */
  path?: string;
}

export interface HostChoice {
  /** Those that --host names, else the usual ones. */
  chosen: ChosenHost[];
  /** Those of the config, else those that fit the subject. */
  usual: ChosenHost[];
  /** Whether --host was given. */
  narrowed: boolean;
  /** What `all` would add, where neither the config nor a flag names a host. */
  others: string[];
  /** Any host, with what the config says of it. A bare name means each version that the config lists. */
  named: (nameAndVersion: string) => ChosenHost[];
  /** Where a case that starts with this step runs when no chosen host can take it. */
  defaultFor: (step: Step['type']) => ChosenHost[];
}

export async function chooseHosts(
  ecosystems: readonly Ecosystem[],
  subject: Subject,
  config: Config,
  flagged?: readonly string[],
): Promise<HostChoice> {
  const configured = config.hosts?.map((host) => (typeof host === 'string' ? parseHost(host) : host));
  const types = hostTypesOf(ecosystems);
  const defaults = await defaultHosts(ecosystems, subject, config);
  const isCustom = (name: string): boolean =>
    configured?.some((host) => host.name === name && host.install) ?? false;
  const promised = types.flatMap((type) => {
    const hosts = type.promised?.(subject) ?? [];
    return hosts.length > 0 && isCustom(type.name) ? type.name : hosts;
  });

  function choose(host: HostConfig): ChosenHost {
    const { name, version, tools, network, path, discover, install, list, invoke, remove } = host;
    const model = host.model ?? config.model;
    const commands = install ? { discover, install, list, invoke, remove } : undefined;
    const type = hostTypeOf(ecosystems, { name, commands });
    if (!type) throw unknownHost(name, [...types, { name: ALL_HOSTS }, ...(configured ?? [])]);
    if (commands)
      return { type, spec: { name, version, tools, commands, network: network || undefined }, model };
    if (version !== undefined) checkVersion(type, version);
    const spec = { name, version: version ?? type.defaultVersion, tools, ...type.settings?.(config) };
    return { type, spec, model, path };
  }

  const meansAll = (text: string): boolean => text === ALL_HOSTS && !isCustom(text);

  // Another version of a host still takes its commands, tools and model from the config.
  function named(text: string): ChosenHost[] {
    if (meansAll(text)) return distinct([...defaults, ...promised].flatMap(byDefault));
    const asked = parseHost(text);
    const namesake = configured?.find(({ name }) => name === asked.name);
    const listed = configured?.filter((host) => answersTo(host, text)) ?? [];
    return (listed.length > 0 ? listed : [{ ...namesake, path: undefined, ...asked }]).map(choose);
  }

  function defaultFor(step: Step['type']): ChosenHost[] {
    const type = types.find((each) => each.runs.includes(step) && !each.refusal?.(subject));
    return type ? named(type.name) : [];
  }

  function byDefault(name: string): ChosenHost[] {
    const isListed = configured?.some((host) => host.name === name);
    return named(name).map((host) =>
      !isListed && host.type.isGuess?.(subject, config)
        ? { ...host, spec: { ...host.spec, detected: true } }
        : host,
    );
  }

  const usual = distinct(
    configured?.flatMap((host) => (meansAll(host.name) ? named(host.name) : choose(host))) ??
      defaults.flatMap(byDefault),
  );
  const chosen = flagged
    ? distinct(flagged.flatMap((text) => [...(meansAll(text) ? usual : []), ...named(text)]))
    : usual;
  const others = configured || flagged ? [] : promised;
  return { chosen, usual, narrowed: flagged !== undefined, others, named, defaultFor };
}

/** The hosts that a subject runs on when nothing names any. */
export async function defaultHosts(
  ecosystems: readonly Ecosystem[],
  subject: Subject,
  config: Config,
): Promise<string[]> {
  const lists = await Promise.all(ecosystems.map(async (each) => each.defaultHosts?.(subject, config) ?? []));
  return lists.flat();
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

function unknownHost(name: string, hosts: readonly { name: string }[]): ProofError {
  const known = [...new Set(hosts.map((host) => host.name))];
  const next = `Did you mean ${nearestName(name, known)}? The hosts are ${known.join(', ')}; the config can define others.`;
  return new ProofError('host-unknown', `there is no host named ${name}`, next);
}

function checkVersion({ name, versions }: HostType, version: string): void {
  if (versions === undefined) {
    throw new ProofError('host-version', `the host ${name} has no version to pick`, `Write it as ${name}.`);
  }
  if (versions === 'major' && /^[1-9]\d{0,2}$/.test(version)) return;
  if (!/^\d+\.\d+\.\d+(-[\w.-]+)?$/.test(version)) {
    const next =
      versions === 'major'
        ? 'Give the first number alone, or all three.'
        : 'Give all three numbers, since evidence belongs to one version of a host.';
    throw new ProofError('host-version', `${name}@${version} is not an exact version`, next);
  }
}
