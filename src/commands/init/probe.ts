import { availableParallelism } from 'node:os';
import { HarnessError } from '../../core/errors.js';
import type { Case, CaseSource, Config } from '../../core/generated/types.js';
import { parseJsonObject } from '../../core/json.js';
import type { Outcome } from '../../core/observation.js';
import { inParallel } from '../../core/parallel.js';
import { ECOSYSTEMS } from '../../ecosystems/table.js';
import { userCase } from '../../plan/behavior.js';
import { planWork } from '../../plan/work.js';
import { performCase } from '../../run/execute.js';
import { openRunEnvironment, type RunEnvironmentOptions } from '../../run/environment.js';
import type { Tool } from './mcp.js';
import type { Attempt, Probe } from './starter.js';

export interface ServerListing {
  /** By server. One that did not answer the handshake is left out. */
  tools: Map<string, Tool[]>;
  /** The first error that the lifecycle found. */
  fault?: string;
  /** Why a guessed server is left untested, and the config that it needs. */
  untested?: string;
}

export interface Prober {
  probe: Probe;
  listTools(): Promise<ServerListing>;
}

type ProberOptions = Omit<RunEnvironmentOptions, 'ecosystems' | 'work'> & {
  config: Config;
  servers: 'named' | 'guessed' | 'none';
};

/** Tries cases as a run would, in its sandbox and on one shared install. Nothing reaches a ledger. */
export async function openProber({ config, servers, ...options }: ProberOptions): Promise<Prober> {
  const { subject, companions, signal } = options;
  const hosts = [...(subject.isNpmPackage ? ['npm'] : []), ...(servers === 'named' ? ['mcp'] : [])];
  const { work } = await planWork({
    ecosystems: ECOSYSTEMS,
    subject,
    companions,
    families: [],
    // A guessed server may turn out to be none, which only a host that nobody named allows.
    ...(servers === 'guessed' ? { config: { ...config, hosts: undefined } } : { config, hosts }),
  });
  const environment = await openRunEnvironment({ ...options, ecosystems: ECOSYSTEMS, work });

  async function tryOn(host: string, testCase: Case): Promise<Attempt & { outcome: Outcome }> {
    const setup = work.claims.find((claim) => claim.host === host)?.setup ?? '';
    const { steps, outcome } = await performCase(testCase, { setup, arm: 'subject' }, environment, signal);
    if (outcome.partialReason?.reason === 'harness')
      throw new HarnessError(outcome.partialReason.detail, outcome.partialReason.next);

    const output: Record<string, string> = {};
    for (const { observation } of steps) {
      Object.assign(output, observation.attachments);
      for (const name of ['stdout', 'stderr', 'response'] as const)
        output[name] = environment.clean(observation[name]?.text ?? '');
    }
    const { exit, timedOut } = steps[0]?.observation ?? {};
    return {
      holds: outcome.result === 'pass',
      exit: timedOut ? undefined : (exit ?? undefined),
      output,
      outcome,
    };
  }

  return {
    async probe(lists) {
      const attempts = new Map<CaseSource, Attempt>();
      await inParallel(lists.flat(), availableParallelism(), async (source) => {
        const host = source.call ? 'mcp' : subject.isNpmPackage ? 'npm' : 'tree';
        attempts.set(source, await tryOn(host, userCase({ id: source.id, source, line: 1 }, 'starter')));
      });
      return lists.map((list) => list.flatMap((source) => attempts.get(source) ?? []));
    },

    async listTools() {
      const claim = work.claims.find(({ id, host }) => id.startsWith('host/lifecycle') && host === 'mcp');
      if (claim === undefined) return { tools: new Map() };
      const { output, outcome } = await tryOn('mcp', work.cases[claim.case] as Case);
      const listed = (parseJsonObject(output['tools'] ?? '') ?? {}) as Record<string, Tool[]>;
      const fault = outcome.findings.find(({ severity }) => severity === 'error')?.message;
      const [untested] = outcome.untested;
      return {
        tools: new Map(Object.entries(listed)),
        fault: fault && environment.clean(fault),
        untested: untested && environment.clean(untested),
      };
    },
  };
}
