import { type Ecosystem, hostTypeOf } from '../core/ecosystem.js';
import { HarnessError } from '../core/errors.js';
import { homeFolder } from '../core/folders.js';
import type { Digest, HostSpec, Model, Setup, Work } from '../core/generated/types.js';
import type { Host, RunContext } from '../core/host.js';
import type { IsolationChoice } from '../core/options.js';
import type { RunEvent } from '../core/run-events.js';
import type { Subject } from '../core/subject.js';
import { cleaningFor } from './cleaning.js';
import type { RunEnvironment } from './execute.js';
import { openSandbox } from './sandbox/table.js';

export interface RunEnvironmentOptions {
  ecosystems: readonly Ecosystem[];
  subject: Subject;
  companions: readonly Subject[];
  work: Work;
  /** The user's model for each setup that has one. */
  models?: ReadonlyMap<Digest, Model>;
  /** The folder that the config gives for a setup's host. */
  hostPaths?: ReadonlyMap<Digest, string>;
  /** Makes the host of a setup that names a previous release compare the two. */
  comparing?: (host: Host, context: RunContext, setup: Setup) => Host;
  /** A folder that lasts as long as the run. */
  scratch: string;
  projectDir: string;
  /** What no case may see, besides the project and the keys. */
  hidden?: readonly string[];
  isolation?: IsolationChoice;
  keep?: boolean;
  signal?: AbortSignal;
  onEvent?: (event: RunEvent) => void;
}

/** The sandbox and the hosts on which a release's cases run. */
export async function openRunEnvironment(options: RunEnvironmentOptions): Promise<RunEnvironment> {
  const { ecosystems, subject, companions, work, models, scratch, projectDir, signal, onEvent } = options;
  const hidden = [projectDir, homeFolder(), ...(options.hidden ?? [])];
  const sandbox = await openSandbox({
    isolation: options.isolation ?? 'auto',
    scratch,
    hidden,
    commands: ecosystems.flatMap((ecosystem) => ecosystem.commands?.(subject) ?? []),
    warn: (message) => onEvent?.({ type: 'warning', message }),
  });
  const context: RunContext = {
    subject,
    companions,
    fixtures: work.fixtures,
    devVersions: work.dev_versions,
    ecosystems,
    sandbox,
    scratch,
    projectDir,
    hidden,
    keep: options.keep ?? false,
    signal,
    note: (message) => onEvent?.({ type: 'note', message }),
  };
  const hosts = new Map<Digest, Host>(
    Object.entries<Setup>(work.setups).map(([digest, setup]) => {
      const host = lazyHost(context, setup.host, models?.get(digest), options.hostPaths?.get(digest));
      return [digest, setup.previous && options.comparing ? options.comparing(host, context, setup) : host];
    }),
  );
  const variables = [
    ...Object.values(work.cases).flatMap(({ pass_env = [] }) => pass_env),
    ...[...(models?.values() ?? [])].flatMap(({ key_env }) => key_env ?? []),
  ];
  return {
    isolation: sandbox.level,
    scratch,
    hostFor: (setup) => hosts.get(setup) as Host,
    ...cleaningFor({ projectDir, scratch, variables }),
  };
}

/** A host's code is loaded when its first case opens. */
function lazyHost(context: RunContext, spec: HostSpec, model?: Model, path?: string): Host {
  let host: Promise<Host> | undefined;
  return {
    async open(testCase, arm, recording) {
      const type = hostTypeOf(context.ecosystems, spec);
      if (!type)
        throw new HarnessError(`this version has no host named ${spec.name}`, 'Upgrade proofledger.');
      return (await (host ??= type.load(context, spec, model, path))).open(testCase, arm, recording);
    },
  };
}
