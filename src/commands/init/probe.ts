import { availableParallelism } from 'node:os';
import { HarnessError, ProofError } from '../../core/errors.js';
import type { Case, CaseSource } from '../../core/generated/types.js';
import { parseJsonObject } from '../../core/json.js';
import type { Outcome } from '../../core/observation.js';
import { inParallel } from '../../core/parallel.js';
import { secretsInWork } from '../../ecosystems/files/inspect/secrets/in-work.js';
import { withSuite } from '../../ecosystems/npm/read/suite.js';
import { ECOSYSTEMS } from '../../ecosystems/table.js';
import { userCase } from '../../plan/behavior.js';
import type { Project } from '../../plan/config/project.js';
import { planWork, takeUserCase } from '../../plan/work.js';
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

type ProberOptions = Omit<RunEnvironmentOptions, 'ecosystems' | 'work' | 'projectDir'> & {
  project: Project;
  servers: 'named' | 'guessed' | 'none';
};

/** Tests that hang must not hold `init` up for as long as they would a run. */
const SUITE_TIMEOUT_MS = 180_000;

/** Tries cases as a run would, in its sandbox and on one shared install. Nothing reaches a ledger. */
export async function openProber({ project, servers, ...options }: ProberOptions): Promise<Prober> {
  const { subject, companions, signal } = options;
  const { config, dir: projectDir } = project;
  const hosts = [...(subject.isNpmPackage ? ['npm'] : []), ...(servers === 'named' ? ['mcp'] : [])];
  const { work } = await planWork({
    ecosystems: ECOSYSTEMS,
    subject,
    companions,
    families: [],
    // A guessed server may turn out to be none, which only a host that nobody named allows.
    ...(servers === 'guessed' ? { config: { ...config, hosts: undefined } } : { config, hosts }),
  });
  // A suite that is tried later adds to this.
  work.dev_versions = {};
  const environment = await openRunEnvironment({ ...options, projectDir, ecosystems: ECOSYSTEMS, work });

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

  /** The other starters are still of use when a suite is too large, or its tools cannot be fetched. */
  async function trySuite(source: CaseSource): Promise<Attempt> {
    const note = (message: string): void => options.onEvent?.({ type: 'note', message });
    note("trying the project's own tests on the release");
    try {
      const loaded = withSuite({ id: source.id, source, line: 1 }, 'package.json', project, subject);
      const testCase = takeUserCase(work, loaded, 'starter');
      const [secret] = await secretsInWork({ ...work, cases: { testCase } });
      if (!secret) return await tryOn('npm', { ...testCase, timeout_ms: SUITE_TIMEOUT_MS });
      note(`${secret.finding.path} seems to hold a secret, which an export would publish`);
    } catch (error) {
      if (!(error instanceof ProofError) || signal?.aborted) throw error;
      note(environment.clean(error.message));
    }
    return { holds: false, output: {} };
  }

  return {
    async probe(lists) {
      const attempts = new Map<CaseSource, Attempt>();
      await inParallel(lists.flat(), availableParallelism(), async (source) => {
        const host = source.call
          ? 'mcp'
          : subject.isNpmPackage && source.layer !== 'package'
            ? 'npm'
            : 'tree';
        const attempt = source.suite
          ? trySuite(source)
          : tryOn(host, userCase({ id: source.id, source, line: 1 }, 'starter'));
        attempts.set(source, await attempt);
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
