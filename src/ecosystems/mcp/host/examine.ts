// Takes one server through every protocol version that it offers.
import { type Client, ProtocolError, SUPPORTED_PROTOCOL_VERSIONS } from '@modelcontextprotocol/client';
import { formatDuration } from '../../../core/duration.js';
import type { Finding } from '../../../core/generated/types.js';
import type { TrialFolder } from '../../../run/workspace/trial-folder.js';
import { checkContract } from './contract.js';
import type { ServerLaunch } from './launch.js';
import { emptyListing, listAll, type Listing } from './listing.js';
import {
  DISCOVER_VERSION,
  failedHandshake,
  type Session,
  type SessionOptions,
  wasRefused,
  withServer,
} from './session.js';
import { finding } from './wording.js';

export interface Examination {
  /** One for each version that the server offers, the one that a client gets by default first. */
  sessions: [Session<unknown>, ...Session<unknown>[]];
  /** What the first session listed, as far as it got. */
  listing: Listing;
  /** About its contract. What went wrong in a session is left to `diagnose`. */
  findings: Finding[];
  /** The versions that it names and that the client does not speak. */
  unknownVersions: string[];
}

const FIRST_PUBLISHED_VERSION = '2024-11-05';
const VERSIONS = [DISCOVER_VERSION, ...SUPPORTED_PROTOCOL_VERSIONS].filter(
  (one) => one >= FIRST_PUBLISHED_VERSION,
);
const PING_MS = 5000;

export async function examine(
  trialFolder: TrialFolder,
  launch: ServerLaunch,
  options: SessionOptions,
): Promise<Examination> {
  const { server } = launch;
  const listing = emptyListing();
  const findings: Finding[] = [];
  const named: string[] = [];
  let startMs = 0;
  const began = performance.now();
  const list = async (client: Client, into?: Listing): Promise<Listing> => {
    named.push(...(client.getDiscoverResult()?.supportedVersions ?? []));
    return listAll(client, into);
  };

  const first = await withServer(trialFolder, launch, options, async (client) => {
    startMs = performance.now() - began;
    await list(client, listing);
    const reason = await pingFault(client);
    if (reason)
      findings.push(finding('mcp-ping-unanswered', 'warning', { server: server.name, reason }, server));
  });
  findings.push(...checkContract(server, listing.tools));

  const sessions: Examination['sessions'] = [first];
  for (const protocol of versionsBesides(first.protocol ?? '')) {
    if (!sessions.every(wentWell)) break;
    const asking = { ...options, protocol, discoverMs: 2000 + 3 * startMs };
    const session = await withServer(trialFolder, launch, asking, async (client) => {
      if (client.getNegotiatedProtocolVersion() !== protocol) return;
      findings.push(...checkContract(server, (await list(client)).tools));
    });
    if (isOffered(protocol, session)) sessions.push(session);
  }
  return { sessions, listing, findings, unknownVersions: named.filter((one) => one > DISCOVER_VERSION) };
}

/** A server answers `initialize` with the newest version that it has, so the versions between need no try. */
function versionsBesides(agreed: string): string[] {
  // It has refused `initialize` already.
  if (agreed === DISCOVER_VERSION) return [];
  return VERSIONS.filter((version) => version < agreed || version === DISCOVER_VERSION);
}

function wentWell({ outcome, badOutput }: Session<unknown>): boolean {
  return 'answer' in outcome && badOutput === undefined;
}

/** An older server may do anything on `server/discover`. To `initialize` it must at least answer. */
function isOffered(protocol: string, session: Session<unknown>): boolean {
  if (protocol === DISCOVER_VERSION) return !failedHandshake(session);
  return !wasRefused(session) && session.protocol === protocol;
}

/** Throws only when the server ends over it. */
async function pingFault(client: Client): Promise<string | undefined> {
  if (client.getNegotiatedProtocolVersion() === DISCOVER_VERSION) return undefined;
  try {
    await client.ping({ timeout: PING_MS });
    return undefined;
  } catch (error) {
    if (client.transport === undefined) throw error;
    return error instanceof ProtocolError ? `error ${error.code}` : `nothing in ${formatDuration(PING_MS)}`;
  }
}
