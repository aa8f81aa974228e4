import { HarnessError } from '../../../core/errors.js';
import { nearestName } from '../../../core/nearest.js';
import type { McpServers } from '../../../core/generated/types.js';
import type { Subject } from '../../../core/subject.js';
import { type DeclaredServer, defaultCommand, ownCommand, readMcpServers } from '../read/servers.js';

/** `path` is the manifest that declares it, where one does. */
export type Server = Pick<DeclaredServer, 'name' | 'root' | 'argv' | 'env' | 'cwd'> & { path?: string };

export interface ServerList {
  /** A server that is declared in another way for each agent host is here once for each way. */
  servers: Server[];
  /** The servers that cannot be proved here, in words. */
  untested: string[];
}

const ELSEWHERE = { remote: 'is remote', 'third-party': 'needs code from outside this release' };

/** The config's servers, and the manifests' under any other name. Failing both, what `npx PACKAGE` runs. */
export function serversToStart(subject: Subject, configured: McpServers = {}): ServerList {
  const declared = readMcpServers(subject).filter(({ name }) => !Object.hasOwn(configured, name));
  const commands =
    Object.keys(configured).length + declared.length > 0 ? configured : serverByDefault(subject);
  const servers: Server[] = [
    ...Object.entries(commands).map(([name, argv]) => ({
      name,
      root: '',
      argv: ownCommand(subject, argv) ?? argv,
      env: {},
    })),
    ...declared.filter(({ origin }) => origin === 'release'),
  ];
  const untested = declared.flatMap(({ name, origin }) =>
    origin === 'release' ? [] : `The server "${name}", which ${ELSEWHERE[origin]}.`,
  );
  if (servers.length + untested.length === 0) {
    throw new HarnessError(
      'the release declares no MCP server for the host mcp to start',
      'Name its command in proof.yaml, such as `mcp_servers: { greet: [greet, serve] }`.',
    );
  }
  return { servers, untested: [...new Set(untested)] };
}

/** The server that a `call` is for. */
export function serverNamed({ servers }: ServerList, name: string | undefined): Server {
  const names = [...new Set(servers.map((server) => server.name))];
  if (name === undefined && names.length > 1) {
    throw new HarnessError('the call names no server', `Set \`call.server\` to one of ${names.join(', ')}.`);
  }
  const named = servers.filter((server) => name === undefined || server.name === name);
  // One that starts in the workspace can see the case's files.
  const server = named.find(({ cwd }) => cwd === undefined) ?? named[0];
  if (server !== undefined) return server;
  throw new HarnessError(
    `the release has no server of its own named ${name}`,
    `Did you mean ${nearestName(name ?? '', names)}? Its servers are ${names.join(', ')}.`,
  );
}

function serverByDefault(subject: Subject): McpServers {
  const command = subject.isNpmPackage ? defaultCommand(subject) : undefined;
  return command === undefined ? {} : { [command]: [command] };
}
