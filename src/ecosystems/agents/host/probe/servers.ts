import type { Finding } from '../../../../core/generated/types.js';
import { textsOf } from '../../../../core/json.js';
import type { PartialCause } from '../../../../core/observation.js';
import { below, locate } from '../../../../subject/locate.js';
import { ROOT_VARIABLE } from '../../../mcp/read/servers.js';
import { readManifest } from '../../../npm/read/manifest.js';
import type { HostedServer, Talk } from '../agent.js';
import { untestedLine } from '../channels/plugin-parts.js';
import { finding } from '../findings.js';
import type { Session } from '../session.js';
import type { CapturedRequests } from './captured-requests.js';

export interface ServerReport {
  /** How many servers had their tools offered. */
  offered: number;
  findings: Finding[];
  partialReason?: PartialCause;
  untested: string[];
}

/** A variable with no default, other than those that hosts set. */
const USER_VARIABLE = /\$\{(?!CLAUDE_|PLUGIN_|HOME\}|PATH\}|workspacePath|pathSeparator)([\w.]+)\}/;
const LOCKFILES = ['package-lock.json', 'npm-shrinkwrap.json', 'bun.lock', 'bun.lockb'];

/** No tool is called, since any may have side effects. */
export async function checkServers(
  session: Session,
  talk: Talk,
  captured: CapturedRequests,
): Promise<ServerReport> {
  const connected = (talk.readOutput(captured.first.stdout.text).connected ?? []).map(plain);
  const report: ServerReport = { offered: 0, findings: [], untested: [] };
  const toolless: string[] = [];
  for (const [server, tools] of toolsByServer(session, talk, captured.tools)) {
    if (tools.length > 0) report.offered += 1;
    else if (server.origin !== 'release') continue;
    else if (connected.includes(prefixOf(talk, server))) toolless.push(server.name);
    else {
      const partialReason = await partialReasonFor(server, session);
      if (partialReason) report.partialReason ??= partialReason;
      else report.findings.push(finding('server-not-offered', 'error', server, { path: server.path }));
    }
  }
  if (report.offered > 0) report.untested.push("The servers' tools were offered, and none was called.");
  report.untested.push(...untestedLine('MCP servers that connected and offer no tools', toolless));
  return report;
}

/** A tool belongs to the server with the longest prefix that fits, so that `notes_db`'s tools do not count for `notes`. */
export function toolsByServer(
  { servers }: Session,
  talk: Talk,
  tools: readonly string[],
): Map<HostedServer, string[]> {
  const prefixes = servers
    .map((server) => prefixOf(talk, server))
    .sort((one, other) => other.length - one.length);
  const ownerOf = (tool: string): string | undefined => {
    // Gemini cuts the middle out of a long name.
    const [start = '', cut] = tool.split('...').map(plain);
    return prefixes.find((prefix) =>
      start.startsWith(cut === undefined ? prefix : prefix.slice(0, start.length)),
    );
  };
  return new Map(
    servers.map((server) => [server, tools.filter((tool) => ownerOf(tool) === prefixOf(talk, server))]),
  );
}

function prefixOf(talk: Talk, server: HostedServer): string {
  return plain(talk.toolPrefix?.(server) ?? server.name);
}

/** Each host replaces other characters in a tool's name. */
function plain(name: string): string {
  return name.replaceAll(/[^A-Za-z\d]/g, '_');
}

/** Why a server may start for a user, though it did not here. */
async function partialReasonFor(
  { name, argv, env, root }: HostedServer,
  session: Session,
): Promise<PartialCause | undefined> {
  const { trialFolder } = session;
  const lacking = (reason: PartialCause['reason'], what: string, next: string): PartialCause => ({
    reason,
    detail: `the MCP server ${name} offered no tools, and it needs ${what}`,
    next,
  });
  const [program = ''] = argv;
  if (
    /^[\w.-]+$/.test(program) &&
    (await trialFolder.run(['sh', '-c', 'command -v "$0"', program])).exit !== 0
  ) {
    return lacking('not-shown', `${program}, which the sandbox lacks`, "Name it in the host's `tools`.");
  }
  const written = [...argv, ...Object.values(env)].join(' ').replaceAll(ROOT_VARIABLE, '');
  const [, variable] = USER_VARIABLE.exec(written) ?? [];
  if (variable) {
    const next = 'Give the variable a default, or let the server list its tools without it.';
    return lacking('not-shown', `a value for ${variable}`, next);
  }
  if (!downloadsDependencies(session, root)) return undefined;
  return lacking(
    'network',
    'dependencies that the host would download',
    'Bundle them, or release it on npm.',
  );
}

/** Claude Code installs the dependencies of a plugin that has a lockfile, which it cannot do in the sandbox. */
export function downloadsDependencies({ name, subject }: Session, root: string): boolean {
  return (
    name === 'claude-code' &&
    !subject.isNpmPackage &&
    textsOf(readManifest(subject, below(root, 'package.json'))?.dependencies).size > 0 &&
    LOCKFILES.some((file) => locate(subject, below(root, file)).kind === 'file')
  );
}
