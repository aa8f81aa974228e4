import { describeExit } from '../../../checks/exit.js';
import { HarnessError, messageOf } from '../../../core/errors.js';
import type { Finding } from '../../../core/generated/types.js';
import { formatLimit, LIMITS } from '../../../core/limits.js';
import type { Observation } from '../../../core/observation.js';
import { unmetNeed } from './needs.js';
import { lastLine, quote } from './printed.js';
import type { Session } from './session.js';
import { finding } from './wording.js';

/** What kept a session from being a clean one. */
export type Problem = Pick<Observation, 'findings' | 'partialReason' | 'timedOut'>;

/** Undefined when the server answered, kept to the protocol, and stayed until it was asked to end. */
export function diagnose(session: Session<unknown>): Problem | undefined {
  const { outcome, badOutput, exited, endedEarly } = session;
  throwIfHarnessFault(session);
  if (badOutput === undefined) {
    if ('answer' in outcome && (!endedEarly || exited.timedOut)) return undefined;
    if (exited.timedOut && endedEarly) return { timedOut: true };
    const partialReason = unmetNeed(session);
    if (partialReason !== undefined) return { partialReason };
  }
  return { findings: [faultOf(session)] };
}

export function throwIfHarnessFault({ launch, badOutput }: Session<unknown>): void {
  const { name } = launch.server;
  if (badOutput?.kind === 'oversized') {
    const message = `the server ${name} sent a message past the limit of ${formatLimit(LIMITS.mcpMessageBytes)}`;
    throw new HarnessError(message, 'Ask it for less in one call.');
  }
  if (badOutput?.kind === 'port-taken') {
    const message = `another program already listens at ${badOutput.start}, so the server ${name} was not started`;
    throw new HarnessError(message, 'Stop that program, or give the server another port.');
  }
}

/** Such as "tools/list in protocol 2025-06-18". Undefined when no request was waiting for its answer. */
export function requestOf({ last, protocol }: Session<unknown>): string | undefined {
  return last.method && (protocol ? `${last.method} in protocol ${protocol}` : last.method);
}

function faultOf(session: Session<unknown>): Finding {
  const { launch, outcome, badOutput, exited, endedEarly, received, last } = session;
  const { name: server, path, argv } = launch.server;
  const request = requestOf(session);
  if (badOutput?.kind === 'noise')
    return finding('mcp-stdout-noise', 'error', { server, line: quote(badOutput.start) }, { path });
  const protocolError = (reason: string): Finding =>
    finding('mcp-protocol-error', 'error', { server, request, reason: quote(reason) }, { path });
  if (badOutput) return protocolError(`this is no MCP message: ${badOutput.start}`);
  if (!endedEarly && 'error' in outcome) {
    return protocolError(
      last.error ? `error ${last.error.code}, ${last.error.message}` : messageOf(outcome.error),
    );
  }
  if (received === 0 && exited.exit === 0) return finding('mcp-never-served', 'error', { server }, { path });
  if (received === 0 && (exited.exit === 126 || exited.exit === 127)) {
    return finding('mcp-command-missing', 'error', { server, command: argv[0] ?? '' }, { path });
  }
  const facts = { server, request, how: `exit ${describeExit(exited)}`, said: lastLine(exited.stderr.text) };
  return finding('mcp-server-died', 'error', facts, { path });
}
