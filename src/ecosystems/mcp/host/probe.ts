// The steps of the lifecycle that start the servers.
import { formatDuration } from '../../../core/duration.js';
import { type Observation, outputOf, type PartialCause } from '../../../core/observation.js';
import { listSome } from '../../../core/text.js';
import { onePer } from '../../../core/wording.js';
import { diagnose, type Problem, requestOf, throwIfHarnessFault } from './diagnose.js';
import { type Examination, examine } from './examine.js';
import { launchOf, type ServerContext, type ServerLaunch } from './launch.js';
import { describeListing, listAll, type Listing } from './listing.js';
import { whyUntested } from './needs.js';
import type { Server } from './servers.js';
import { type Session, type SessionOptions, withServer } from './session.js';
import { finding } from './wording.js';

/** As long as the most patient agent host waits for a server to start. */
const ANSWER_MS = 30_000;
const QUICK = { exitMs: 200 };
/** Long enough for what a server logs, or dies of, soon after its start and at its end. */
const WATCHED = { lingerMs: 1000, exitMs: 2000 };

export class ServerProbe {
  readonly #context: ServerContext;
  readonly #answerMs: number;
  /** A detected command is dropped once it turns out not to serve. */
  #servers: readonly Server[];

  constructor(context: ServerContext, servers: readonly Server[]) {
    this.#context = context;
    this.#servers = servers;
    this.#answerMs = Math.min(ANSWER_MS, context.testCase.timeout_ms);
  }

  /** Each server must list all that it advertises, in each protocol version that it offers, and keep its contract. */
  async list(): Promise<Observation> {
    const served: Examination[] = [];
    const notStarted: Observation[] = [];
    for (const launch of this.#launches()) {
      const examined = await examine(this.#context.trialFolder, launch, {
        ...QUICK,
        answerMs: this.#answerMs,
      });
      const untested = leftUntested(examined.sessions[0]);
      if (untested) notStarted.push(untested);
      else served.push(examined);
    }
    this.#servers = served.map(serverOf);
    if (served.length === 0) return notStarted[0] ?? {};

    const described = served.map((examined) => {
      const versions = examined.sessions.map(({ protocol = '' }) => protocol).sort();
      return `${serverOf(examined).name} lists ${describeListing(examined.listing)} in protocol ${versions.join(', ')}`;
    });
    const sessions = served.flatMap((examined) => examined.sessions);
    const contract = served.flatMap(({ findings }) => findings);
    const unknown = served.flatMap(({ unknownVersions }) => unknownVersions);
    const untested =
      unknown.length > 0 ? [`Protocol ${listSome(unknown)}, which the client does not speak.`] : [];
    return {
      ...this.#summarize(sessions, { saw: described.join('; '), findings: contract, untested }),
      attachments: evidenceOf(served),
    };
  }

  /** Each server must also stay up, with nothing but messages on stdout, until it is asked to end. */
  async watch(): Promise<Observation> {
    const sessions = await this.#startEach(WATCHED);
    if (sessions.length === 0) return {};
    const described = sessions.map(({ launch: { server }, protocol }) => {
      return `${server.name} serves protocol ${protocol}${server.url ? ' over HTTP' : ', with only JSON-RPC on stdout'}`;
    });
    const untested = ['What the tools do: only a `call` case calls one.'];
    return this.#summarize(sessions, { saw: described.join('; '), untested });
  }

  /** Without the release, no server may say anything at all. */
  async lookForAny(): Promise<Observation> {
    const sessions = await this.#startEach(QUICK);
    sessions.forEach(throwIfHarnessFault);
    const alive = sessions.filter(
      ({ received, badOutput, exited }) => received > 0 || badOutput || exited.timedOut,
    );
    const names = alive.map(({ launch }) => launch.server.name);
    return {
      present: alive.length > 0,
      saw: alive.length > 0 ? `${listSome(names)} still starts` : 'no server starts',
    };
  }

  /** By server. One that does not answer every request is left out. */
  async listings(): Promise<Map<string, Listing>> {
    const sessions = await this.#startEach(QUICK);
    return new Map(
      sessions.flatMap(({ launch, outcome }) =>
        'answer' in outcome ? [[launch.server.name, outcome.answer]] : [],
      ),
    );
  }

  #launches(): ServerLaunch[] {
    const launches = this.#servers.map((server) => launchOf(this.#context, server));
    // Manifests for different agent hosts often come to the same command.
    return [...new Map(launches.map((one) => [JSON.stringify([one.server.name, one.argv]), one])).values()];
  }

  async #startEach(options: SessionOptions): Promise<Session<Listing>[]> {
    const limited = { ...options, answerMs: this.#answerMs };
    const sessions: Session<Listing>[] = [];
    for (const launch of this.#launches()) {
      sessions.push(
        await withServer(this.#context.trialFolder, launch, limited, (client) => listAll(client)),
      );
    }
    return sessions;
  }

  #summarize(
    sessions: readonly Session<unknown>[],
    { saw, untested, findings: more = [] }: Observation,
  ): Observation {
    const problems = sessions.flatMap((session) => this.#problemOf(session) ?? []);
    const findings = [...problems.flatMap((problem) => problem.findings ?? []), ...more];
    const [lacking] = problems.flatMap(({ partialReason }) => partialReason ?? []);
    // Nobody asked for a detected server to be proved, so what the sandbox withholds from it closes no gate.
    const isDetected = sessions.some(({ launch }) => launch.server.detected);
    return {
      stderr: outputOf([...new Set(sessions.map(({ exited }) => exited.stderr.text))].join('')),
      findings: onePer(findings, ({ message }) => message),
      untested: lacking && isDetected ? [untestedLine(lacking)] : untested,
      partialReason: isDetected ? undefined : lacking,
      ...(problems.length === 0 && { present: true, saw }),
    };
  }

  /** This deadline is shorter than the case's, so missing it is reported as a finding and not as a time-out. */
  #problemOf(session: Session<unknown>): Problem | undefined {
    const problem = diagnose(session);
    if (!problem?.timedOut) return problem;
    const { name: server, path, url } = session.launch.server;
    const facts = { server, url, request: requestOf(session), waited: formatDuration(this.#answerMs) };
    return { findings: [finding('mcp-server-silent', 'error', facts, { path })] };
  }
}

function serverOf({ sessions: [first] }: Examination): Server {
  return first.launch.server;
}

/** Undefined for a server that is held to the protocol. */
function leftUntested(session: Session<unknown>): Observation | undefined {
  if (session.badOutput?.kind === 'port-taken') throwIfHarnessFault(session);
  const why = whyUntested(session);
  if (why === undefined) return undefined;
  const isStated = session.launch.server.detected?.isStated;
  return {
    stderr: session.exited.stderr,
    untested: [untestedLine(why)],
    findings: isStated ? [finding('mcp-server-untested', 'warning', why)] : [],
  };
}

function untestedLine({ detail, next }: Omit<PartialCause, 'reason'>): string {
  return `The package as an MCP server: ${detail}. ${next}`;
}

/** Each list, by server. `tools` names every server that answered the handshake. */
function evidenceOf(served: readonly Examination[]): Record<string, string> {
  const answered = served.filter(({ sessions: [first] }) => first.hasAnswered);
  const lists = (['tools', 'resources', 'resourceTemplates', 'prompts'] as const)
    .filter((kind) => kind === 'tools' || answered.some(({ listing }) => listing[kind].length > 0))
    .map((kind): [string, string] => {
      const byServer = answered.map((examined) => [serverOf(examined).name, examined.listing[kind]]);
      return [kind, JSON.stringify(Object.fromEntries(byServer), null, 2)];
    });
  return Object.fromEntries(lists);
}
