// Why a server did not serve, where the reason is something that it was not given and no fault of its own.
import { basename } from 'node:path';
import { SdkHttpError } from '@modelcontextprotocol/client';
import { describeExit } from '../../../checks/exit.js';
import { messageOf } from '../../../core/errors.js';
import type { PartialCause } from '../../../core/observation.js';
import { listSome } from '../../../core/text.js';
import { wantedNetwork } from '../../../run/workspace/no-network.js';
import { lastLine, quote, saysCodeIsBroken, variablesAskedFor } from './printed.js';
import type { Server } from './servers.js';
import type { Session } from './session.js';

/** Programs that a user of the release is expected to have. */
const RUNTIME = /^(?:python[\d.]*|uvx?|bunx?|deno|ruby|php|java|dotnet|go|cargo|docker|podman)$/;
/** A file below node_modules that is not there, unless it is one that a user would put there. */
const NOT_SHIPPED =
  /\bENOENT: [^'\n]*'[^'\n]*node_modules[\\/](?:[^'\n]*[\\/])?(?![^'\\/\n]*(?:env|config|settings|cred|token|key|secret|auth))[^'\\/\n]+'/i;

/** A server that does not serve because the sandbox lacks a program, a key or the network has neither passed nor failed. */
export function unmetNeed(session: Session<unknown>): PartialCause | undefined {
  const { launch, exited, outcome, endedEarly, last } = session;
  if (!('error' in outcome) || exited.timedOut) return undefined;
  const { server, argv, unset, given } = launch;
  if (outcome.error instanceof SdkHttpError && [401, 403].includes(outcome.error.data.status)) {
    const next = 'Give it arguments in `mcp_servers` under which it needs no login.';
    return { reason: 'not-shown', detail: `the server ${server.name} wants a login`, next };
  }
  const diedAtStart = endedEarly && outcome.duringHandshake && exited.exit !== 0;
  const refusedAList = !endedEarly && /^initialize$|\/list$/.test(last.method ?? '');
  if (!diedAtStart && !refusedAList) return undefined;
  const said = diedAtStart ? exited.stderr.text : messageOf(outcome.error);

  const program = /env: ['‘]?([\w.]+)/.exec(said)?.[1] ?? basename(argv[0] ?? '');
  if (diedAtStart && exited.exit === 127 && RUNTIME.test(program)) {
    return {
      reason: 'harness',
      detail: `the server ${server.name} needs ${program}, which is not in the sandbox`,
      next: `Install it, and in proof.yaml give the host \`{ name: mcp, tools: { ${program}: ${program} --version } }\`.`,
    };
  }
  if (isBroken(session)) return undefined;
  if (wantedNetwork(said)) {
    const next =
      'Connect when a tool is called rather than at the start, or prove it in `call` cases with `network: true`.';
    return { reason: 'network', detail: `the server ${server.name} does not start without network`, next };
  }
  const wanted = diedAtStart && unset.length > 0 ? unset : variablesAskedFor(said, given);
  if (wanted.length === 0) return undefined;
  return {
    reason: 'not-shown',
    detail: `the server ${server.name} did not start, and nothing had set ${listSome(wanted)}`,
    next: `Give it stand-in values in proof.yaml: \`${configLine(server, wanted)}\`.`,
  };
}

/** Why a command that was only detected is left untested. Undefined when it is a server, or is plainly broken. */
export function whyUntested(session: Session<unknown>): Omit<PartialCause, 'reason'> | undefined {
  const { launch, exited, hasAnswered, outcome, endedEarly } = session;
  const { server, given } = launch;
  if (server.detected === undefined || hasAnswered || isBroken(session)) return undefined;
  const need = unmetNeed(session);
  if (need?.next.includes('mcp_servers:')) return need;
  if (need)
    return { detail: need.detail, next: `${need.next} Name it in proof.yaml: \`${configLine(server)}\`.` };
  const printed = exited.stderr.text.trim() || exited.stdout.text;
  const wanted = variablesAskedFor(printed, given);
  const said = endedEarly || !('error' in outcome) ? lastLine(printed) : quote(messageOf(outcome.error));
  const how = exited.timedOut ? 'never answered' : endedEarly ? `exited ${describeExit(exited)}` : 'refused';
  return {
    detail: `the command ${server.name} ${how} when it was started as a server${said ? ` (${said})` : ''}`,
    next: `If it is one, add to proof.yaml, with any arguments that it needs: \`${configLine(server, wanted)}\`.`,
  };
}

function isBroken({ exited, endedEarly }: Session<unknown>): boolean {
  if (!endedEarly || exited.exit === 0) return false;
  const said = exited.stderr.text;
  return (
    saysCodeIsBroken(said) ||
    NOT_SHIPPED.test(lastLine(said) ?? '') ||
    exited.exit === 126 ||
    exited.exit === 127
  );
}

/** The line of proof.yaml that starts this server, with stand-in values for `variables`. */
function configLine({ name, argv, url, detected }: Server, variables: readonly string[] = []): string {
  const yamlWord = (word: string): string =>
    /^(?:--?)?[A-Za-z][\w./=-]*$/.test(word) && !/^(?:true|false|null)$/i.test(word)
      ? word
      : JSON.stringify(word);
  const settings = variables.length > 0 ? ['env', ...variables.map((variable) => `${variable}=test`)] : [];
  const run = `[${[...settings, ...argv, ...(detected?.missingArguments ?? [])].map(yamlWord).join(', ')}]`;
  return `mcp_servers: { ${yamlWord(name)}: ${url ? `{ run: ${run}, url: ${yamlWord(url)} }` : run} }`;
}
