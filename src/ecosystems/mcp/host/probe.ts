import type { Tool } from '@modelcontextprotocol/client';
import { formatDuration } from '../../../core/duration.js';
import { type Observation, outputOf } from '../../../core/observation.js';
import { count, listSome } from '../../../core/text.js';
import { diagnose, type Problem } from './diagnose.js';
import { launchOf, type ServerContext } from './launch.js';
import type { Server } from './servers.js';
import { withServer, type Timeouts, type Session, toolsOf } from './session.js';
import { finding } from './wording.js';

interface Listing {
  protocol?: string;
  tools: Tool[];
}

/** As long as the most patient agent host waits for a server to start. */
const ANSWER_MS = 30_000;
const QUICK = { exitMs: 200 };
/** Long enough for what a server logs, or dies of, soon after its start and at its end. */
const WATCHED = { lingerMs: 1000, exitMs: 2000 };

/** Each server must shake hands and list its tools. */
export async function listServers(
  serverContext: ServerContext,
  servers: readonly Server[],
): Promise<Observation> {
  const sessions = await startEach(serverContext, servers, QUICK);
  const listings = listingsOf(sessions);
  const described = [...listings].map(([name, { tools }]) => {
    const names = tools.length > 0 ? ` (${listSome(tools.map((tool) => tool.name))})` : '';
    return `${name} lists ${count(tools.length, 'tool')}${names}`;
  });
  const tools = Object.fromEntries([...listings].map(([name, listing]) => [name, listing.tools]));
  return {
    ...summarize(serverContext, sessions, described.join('; ')),
    attachments: { tools: JSON.stringify(tools, null, 2) },
  };
}

/** Each server must also stay up, with nothing but messages on stdout, until it is asked to end. */
export async function watchServers(
  serverContext: ServerContext,
  servers: readonly Server[],
): Promise<Observation> {
  const sessions = await startEach(serverContext, servers, WATCHED);
  const described = [...listingsOf(sessions)].map(
    ([name, { protocol }]) => `${name} serves protocol ${protocol}`,
  );
  return {
    ...summarize(serverContext, sessions, `${described.join('; ')}, with only JSON-RPC on stdout`),
    untested: ['What the tools do: only a `call` case calls one.'],
  };
}

/** Without the release, no server may say anything at all. */
export async function lookForServers(
  serverContext: ServerContext,
  servers: readonly Server[],
): Promise<Observation> {
  const sessions = await startEach(serverContext, servers, QUICK);
  const alive = sessions.filter(
    ({ received, badOutput, exited }) => received > 0 || badOutput || exited.timedOut,
  );
  const names = alive.map(({ launch }) => launch.server.name);
  return {
    present: alive.length > 0,
    saw: alive.length > 0 ? `${listSome(names)} still starts` : 'no server starts',
  };
}

async function startEach(
  serverContext: ServerContext,
  servers: readonly Server[],
  timeouts: Timeouts,
): Promise<Session<Listing>[]> {
  const answerMs = deadlineOf(serverContext);
  const launches = servers.map((server) => launchOf(serverContext, server));
  // Manifests for different agent hosts often come to the same command.
  const distinct = new Map(
    launches.map((launch) => [JSON.stringify([launch.server.name, launch.argv]), launch]),
  );
  const sessions: Session<Listing>[] = [];
  for (const launch of distinct.values()) {
    const session = await withServer(
      serverContext.trialFolder,
      launch,
      { ...timeouts, answerMs },
      async (client) => ({
        protocol: client.getNegotiatedProtocolVersion(),
        tools: await toolsOf(client),
      }),
    );
    sessions.push(session);
  }
  return sessions;
}

function listingsOf(sessions: readonly Session<Listing>[]): Map<string, Listing> {
  return new Map(
    sessions.flatMap(({ launch, outcome }) =>
      'answer' in outcome ? [[launch.server.name, outcome.answer]] : [],
    ),
  );
}

function summarize(
  serverContext: ServerContext,
  sessions: readonly Session<Listing>[],
  saw: string,
): Observation {
  const problems = sessions.flatMap((session) => problemOf(serverContext, session) ?? []);
  const stderr = outputOf(sessions.map(({ exited }) => exited.stderr.text).join(''));
  if (problems.length === 0) return { stderr, present: true, saw };
  const findings = problems.flatMap((problem) => problem.findings ?? []);
  return {
    stderr,
    findings,
    partialReason: problems.find(({ partialReason }) => partialReason)?.partialReason,
  };
}

/** This deadline is shorter than the case's, so missing it is reported as a finding and not as a time-out. */
function problemOf(serverContext: ServerContext, session: Session<Listing>): Problem | undefined {
  const problem = diagnose(session);
  if (!problem?.timedOut) return problem;
  const { name: server, path } = session.launch.server;
  const waited = formatDuration(deadlineOf(serverContext));
  return { findings: [finding('mcp-server-silent', 'error', { server, waited }, { path })] };
}

function deadlineOf({ testCase }: ServerContext): number {
  return Math.min(ANSWER_MS, testCase.timeout_ms);
}
