import { basename } from 'node:path';
import { describeExit } from '../../../checks/exit.js';
import { HarnessError, messageOf } from '../../../core/errors.js';
import type { Finding } from '../../../core/generated/types.js';
import { formatLimit, LIMITS } from '../../../core/limits.js';
import type { Observation, PartialCause } from '../../../core/observation.js';
import { listSome } from '../../../core/text.js';
import { wantedNetwork } from '../../../run/workspace/no-network.js';
import type { Session } from './session.js';
import { finding } from './wording.js';

/** What kept a session from being a clean one. */
export type Problem = Pick<Observation, 'findings' | 'partialReason' | 'timedOut'>;

/** Programs that a user of the release is expected to have. */
const RUNTIME = /^(?:python[\d.]*|uvx?|bunx?|deno|ruby|php|java|dotnet|go|cargo|docker|podman)$/;
const BROKEN_CODE = /MODULE_NOT_FOUND|ERR_REQUIRE_ESM|SyntaxError|ReferenceError/;
const ASKS_FOR =
  /\b(?:require[ds]|needs|missing|without|not (?:set|defined|provided)|must be|please (?:set|provide))\b/i;
const VARIABLE_NAME = /\b(?!ERR_)[A-Z][A-Z\d]{0,40}(?:_[A-Z\d]{1,40}){1,8}\b/g;
const QUOTED_CHARACTERS = 300;

/** Undefined when the server answered, kept to the protocol, and stayed until it was asked to end. */
export function diagnose(session: Session<unknown>): Problem | undefined {
  const { outcome, badOutput, exited, endedEarly } = session;
  if (badOutput?.kind === 'oversized') {
    throw new HarnessError(
      `the server ${session.launch.server.name} sent a message past the limit of ${formatLimit(LIMITS.mcpMessageBytes)}`,
      'Ask it for less in one call.',
    );
  }
  if (badOutput === undefined) {
    if ('answer' in outcome && (!endedEarly || exited.timedOut)) return undefined;
    if (exited.timedOut && endedEarly) return { timedOut: true };
    const partialReason = endedEarly ? partialReasonFor(session) : undefined;
    if (partialReason !== undefined) return { partialReason };
  }
  return { findings: [faultOf(session)] };
}

function faultOf({ launch, outcome, badOutput, exited, endedEarly, received }: Session<unknown>): Finding {
  const { name: server, path, argv } = launch.server;
  if (badOutput?.kind === 'noise')
    return finding('mcp-stdout-noise', 'error', { server, line: quote(badOutput.start) }, { path });
  if (badOutput !== undefined || (!endedEarly && 'error' in outcome)) {
    const reason = badOutput
      ? `this is no MCP message: ${badOutput.start}`
      : messageOf('error' in outcome && outcome.error);
    return finding(
      'mcp-protocol-error',
      'error',
      { server, reason: quote(reason.replaceAll(/\s+/g, ' ')) },
      { path },
    );
  }
  if (received === 0 && exited.exit === 0) return finding('mcp-never-served', 'error', { server }, { path });
  if (received === 0 && (exited.exit === 126 || exited.exit === 127)) {
    return finding('mcp-command-missing', 'error', { server, command: argv[0] ?? '' }, { path });
  }
  const said = failureMessage(exited.stderr.text);
  return finding('mcp-server-died', 'error', { server, how: `exit ${describeExit(exited)}`, said }, { path });
}

/** A server that exits because the sandbox lacks a program, a key or the network has neither passed nor failed. */
function partialReasonFor({ launch, exited, outcome }: Session<unknown>): PartialCause | undefined {
  if (!('error' in outcome) || !outcome.duringHandshake || exited.exit === 0) return undefined;
  const { server, argv, unset, given } = launch;
  const stderr = exited.stderr.text;
  const program = /env: ['‘]?([\w.]+)/.exec(stderr)?.[1] ?? basename(argv[0] ?? '');
  if (exited.exit === 127 && RUNTIME.test(program)) {
    return {
      reason: 'harness',
      detail: `the server ${server.name} needs ${program}, which is not in the sandbox`,
      next: `Install it, and in proof.yaml give the host \`{ name: mcp, tools: { ${program}: ${program} --version } }\`.`,
    };
  }
  if (BROKEN_CODE.test(stderr) || exited.exit === 126 || exited.exit === 127) return undefined;
  if (wantedNetwork(stderr)) {
    const next =
      'Connect when a tool is called rather than at the start, or prove it in `call` cases with `network: true`.';
    return { reason: 'network', detail: `the server ${server.name} does not start without network`, next };
  }
  const wanted = unset.length > 0 ? unset : variablesAskedFor(stderr).filter((name) => !given.has(name));
  if (wanted.length === 0) return undefined;
  const withValues = ['env', ...wanted.map((name) => `${name}=test`), ...server.argv];
  return {
    reason: 'not-shown',
    detail: `the server ${server.name} did not start, and nothing had set ${listSome(wanted)}`,
    next: `Give it stand-in values in proof.yaml: \`mcp_servers: ${JSON.stringify({ [server.name]: withValues })}\`.`,
  };
}

/** Many a healthy server refuses to start without its API key, and says which variable should hold it. */
function variablesAskedFor(stderr: string): string[] {
  const lines = (errorLine(stderr) ?? stderr).split('\n').filter((line) => ASKS_FOR.test(line));
  return [...new Set(lines.flatMap((line) => line.match(VARIABLE_NAME) ?? []))];
}

/** The line of a crash that says why, rather than the stack below it. */
function errorLine(stderr: string): string | undefined {
  return stderr.split('\n').findLast((line) => /^\w*(?:Error|Exception)\b/.test(line));
}

function failureMessage(stderr: string): string | undefined {
  const line = errorLine(stderr) ?? stderr.trim().split('\n').at(-1);
  return line ? quote(line.trim()) : undefined;
}

/** Cuts between words, since half of a secret would no longer be masked. */
function quote(text: string): string {
  if (text.length <= QUOTED_CHARACTERS) return text;
  return `${text.slice(0, Math.max(0, text.lastIndexOf(' ', QUOTED_CHARACTERS)))} ...`;
}
